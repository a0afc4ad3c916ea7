import type { JSX } from 'preact'
import { useMemo } from 'preact/hooks'
import { headSteps, rewindWords } from '../../src/features/rewind/describe.ts'
import type { Rewinding } from '../../src/features/rewind/rewind.ts'
import { notesOn } from '../../src/history/drift/shown.ts'
import { useQuery } from '../data/resource.ts'
import { Diff } from '../text/diff.tsx'
import { languageOf } from '../text/highlight.tsx'
import { filesOf } from '../text/patch.ts'
import { Fold } from '../ui/fold.tsx'
import { Loaded } from '../ui/states.tsx'
import { FirstOf } from './first-of.tsx'
import { Warnings } from './notices.tsx'
import { reversed } from './reversed.ts'

type Change = Rewinding['changes'][number]

const TONES = { create: 'running', overwrite: 'waiting', delete: 'error', index: undefined }

/** What a rewind will do, or has done. */
export function RewindPlan({ of: rewinding }: { of: Rewinding }): JSX.Element {
  const { undoCheckpoint, head, changes, leftAlone, warnings } = rewinding
  return (
    <>
      <p role="status">{rewindWords(rewinding)}</p>
      <Warnings of={warnings} />
      <FirstOf label="Branch" items={head ? headSteps(head) : []}>
        {([action, subject]) => (
          <p>
            <span class="pill">{action}</span> {subject}
          </p>
        )}
      </FirstOf>
      {undoCheckpoint ? (
        <FirstOf label="Files" items={changes}>
          {(change) => (
            <p class="changed">
              <ChangeName of={change} />
            </p>
          )}
        </FirstOf>
      ) : (
        changes.length > 0 && <Differences of={rewinding} />
      )}
      {leftAlone.length > 0 && <h3>Left alone</h3>}
      <FirstOf label="Left alone" items={leftAlone}>
        {({ path, reason }) => (
          <p>
            <code>{path}</code> <span class="muted">({reason})</span>
          </p>
        )}
      </FirstOf>
    </>
  )
}

function ChangeName({ of: { path, action } }: { of: Change }): JSX.Element {
  return (
    <>
      <code>{path}</code>
      <span class="pill" data-tone={TONES[action]}>
        {action}
      </span>
    </>
  )
}

function Differences({ of: { checkpoint, root, changes } }: { of: Rewinding }): JSX.Element {
  const since = useQuery('diff', { at: checkpoint, dir: root, patch: true }, { live: false })
  const patch = since.value?.patch ?? ''
  const patched = useMemo(() => Map.groupBy(filesOf(patch), ({ path }) => path), [patch])

  function difference({ path, action }: Change): JSX.Element {
    if (action === 'index') return <p class="muted">Only what is staged changes. The file stays as it is.</p>
    const lines = reversed(patched.get(path)?.flatMap((file) => file.lines) ?? [])
    if (lines.length > 0) return <Diff lines={lines} language={languageOf(path)} />
    const notes = since.value?.changed.filter((file) => file.path === path).flatMap(notesOn) ?? []
    return (
      <p class="muted">
        {notes.length > 0 ? `This change is taken back: ${notes.join('; ')}.` : 'Its lines could not be compared.'}
      </p>
    )
  }

  return (
    <FirstOf label="Files" items={changes}>
      {(change) => (
        <div class="file">
          <Fold summary={<ChangeName of={change} />}>
            <Loaded from={since}>{() => difference(change)}</Loaded>
          </Fold>
        </div>
      )}
    </FirstOf>
  )
}
