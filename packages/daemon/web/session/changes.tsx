import type { JSX } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Drift, FileChange } from '../../src/history/drift/compare.ts'
import { useQuery } from '../data/resource.ts'
import { Diff } from '../text/diff.tsx'
import { languageOf } from '../text/highlight.tsx'
import { filesOf } from '../text/patch.ts'
import { Fold } from '../ui/fold.tsx'
import { Loaded } from '../ui/states.tsx'

const FILES_OPEN = 8

/** A checkpoint against the one before it. */
export function Changes({ checkpoint }: { checkpoint: string }): JSX.Element {
  return (
    <Loaded from={useQuery('checkpoint-changes', { checkpoint }, { live: false })}>
      {({ changes }) =>
        changes ? <Files drift={changes} /> : <p class="muted">The first snapshot has nothing to be compared with.</p>
      }
    </Loaded>
  )
}

function Files({ drift: { changed, unknown, patch = '' } }: { drift: Drift }): JSX.Element {
  const patched = useMemo(() => Map.groupBy(filesOf(patch), ({ path }) => path), [patch])
  return (
    <>
      {changed.map((file, at) => {
        const lines = patched.get(file.path)?.flatMap((each) => each.lines) ?? []
        const summary = (
          <>
            <code class="clip">{file.path}</code>
            {file.change !== 'modified' && <span class="pill">{file.change}</span>}
            <LineCounts files={[file]} />
          </>
        )
        return (
          <div key={file.path} class="file">
            <Fold summary={summary} startOpen={at < FILES_OPEN}>
              {lines.length > 0 ? (
                <Diff lines={lines} language={languageOf(file.path)} />
              ) : (
                <p class="muted">No lines to show</p>
              )}
            </Fold>
          </div>
        )
      })}
      {unknown.map(({ path, reason }) => (
        <p key={path} class="muted">
          Not compared: {path && <code>{path}</code>} {reason}
        </p>
      ))}
      {changed.length + unknown.length === 0 && <p class="muted">No files changed</p>}
    </>
  )
}

export function LineCounts({ files }: { files: FileChange[] }): JSX.Element {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + (file[side] ?? 0), 0)
  return (
    <span class="line-counts">
      {sum('added') > 0 && <span class="plus">+{sum('added')}</span>}
      {sum('removed') > 0 && <span class="minus">−{sum('removed')}</span>}
    </span>
  )
}
