import type { JSX } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Drift } from '../../src/history/drift/compare.ts'
import { nameOfChange, notesOn, type ShownChange, shownChanges } from '../../src/history/drift/shown.ts'
import { useQuery } from '../data/resource.ts'
import { Diff } from '../text/diff.tsx'
import { languageOf } from '../text/highlight.tsx'
import { filesOf, type Line } from '../text/patch.ts'
import { Fold } from '../ui/fold.tsx'
import { Loaded } from '../ui/states.tsx'

const FILES_OPEN = 8

/** A checkpoint against the one before it. */
export function Changes({ checkpoint }: { checkpoint: string }): JSX.Element {
  return (
    <Loaded from={useQuery('checkpoint-changes', { checkpoint }, { live: false })}>
      {({ changes }) =>
        changes ? (
          <DriftView drift={changes} />
        ) : (
          <p class="muted">The first snapshot has nothing to be compared with.</p>
        )
      }
    </Loaded>
  )
}

/** The files of a comparison, with their lines if it has a patch. */
export function DriftView({ drift }: { drift: Pick<Drift, 'changed' | 'unknown' | 'patch'> }): JSX.Element {
  const { changed, unknown, patch } = drift
  const patched = useMemo(() => Map.groupBy(filesOf(patch ?? ''), ({ path }) => path), [patch])
  const listed = new Set(changed.map(({ path }) => path))

  function linesOf(file: ShownChange): Line[] {
    if (file.content?.kind === 'line-endings' || (file.content?.kind === 'symlink' && !file.mode)) return []
    const parts = file.change === 'renamed' ? filesOf(file.patch ?? '') : patched.get(file.path)
    return parts?.flatMap(({ lines }) => lines) ?? []
  }

  return (
    <div class="files">
      {shownChanges(changed).map((file, at) => (
        <File key={file.path} file={file} lines={linesOf(file)} startOpen={at < FILES_OPEN} />
      ))}
      {unknown
        .filter(({ path }) => path === null || !listed.has(path))
        .map(({ path, reason }) => (
          <p key={path ?? reason} class="muted">
            Not compared: {path && <code>{path}</code>} {reason}
          </p>
        ))}
      {changed.length + unknown.length === 0 && <p class="muted">No files changed</p>}
    </div>
  )
}

function File({ file, lines, startOpen }: { file: ShownChange; lines: Line[]; startOpen: boolean }): JSX.Element {
  const notes = notesOn(file)
  const heading = (
    <>
      <code>{nameOfChange(file)}</code>
      {file.change !== 'modified' && <span class="pill">{file.change}</span>}
      {notes.length > 0 && <span class="file-note">{notes.join('; ')}</span>}
      <LineCounts files={[file]} />
    </>
  )
  return (
    <div class="file">
      {lines.length > 0 ? (
        <Fold summary={<span class="file-heading">{heading}</span>} startOpen={startOpen}>
          <Diff lines={lines} language={languageOf(file.path)} />
        </Fold>
      ) : (
        <p class="file-heading">{heading}</p>
      )}
    </div>
  )
}

export function LineCounts({ files }: { files: Pick<ShownChange, 'added' | 'removed'>[] }): JSX.Element {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + (file[side] ?? 0), 0)
  return (
    <span class="line-counts">
      {sum('added') > 0 && <span class="plus">+{sum('added')}</span>}
      {sum('removed') > 0 && <span class="minus">−{sum('removed')}</span>}
    </span>
  )
}
