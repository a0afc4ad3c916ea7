import { count } from '@handshake/core/count'
import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import { shownChanges } from '../../src/history/drift/shown.ts'
import type { Output } from '../data/api.ts'
import { useQuery } from '../data/resource.ts'
import { Command } from '../ui/command.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { DriftView, LineCounts } from './changes.tsx'

type Work = Output<'lane-diff'>

/** All of a lane's work against where it began. */
export function LaneChanges({ id }: { id: string }): JSX.Element {
  return (
    <Loaded from={useQuery('lane-diff', { session: id, patch: true })}>
      {(work) => (
        <section class="lane-changes" aria-label="Changes">
          {work.changed.length + work.unknown.length + work.commitCount > 0 ? (
            <Changed work={work} />
          ) : (
            <Unchanged work={work} />
          )}
        </section>
      )}
    </Loaded>
  )
}

function Changed({ work }: { work: Work }): JSX.Element {
  const { lane, reference, base, target, laneBranch, merged, unmerged, overlaps, commits, commitCount } = work
  const files = shownChanges(work.changed)
  return (
    <>
      <p class="lane-summary">
        <span>
          The lane <strong>{lane}</strong> has changed {count(files.length, 'file')} since{' '}
          <code>{base.slice(0, 7)}</code>
          {target && (
            <>
              {' on '}
              <code>{target}</code>
            </>
          )}
          .{unmerged && unmerged.uncommitted > 0 && ' A merge also brings in what is not committed.'}
          {merged && target && ' All of that is merged.'}
          {!laneBranch && " It has no worktree of its own, so this is everyone's work in its folder."}
        </span>
        <LineCounts files={files} />
      </p>
      {overlaps.map(({ lane: other, files: shared, count: total }) => (
        <p key={other} class="lane-overlap" role="note">
          The lane <strong>{other}</strong> also changes {shared.join(', ')}
          {total > shared.length && ` and ${total - shared.length} more`}. Whichever is merged second may conflict.
        </p>
      ))}
      {unmerged && <Command label="Merge command" text={shellCommand(['handshake', 'merge', reference])} />}
      {commitCount > 0 && (
        <ol class="lane-commits" aria-label="Commits">
          {commits.map(({ id, subject }) => (
            <li key={id}>
              <code class="muted">{id.slice(0, 7)}</code> {subject}
            </li>
          ))}
          {commitCount > commits.length && <li class="muted">and {commitCount - commits.length} more</li>}
        </ol>
      )}
      <DriftView drift={work} />
    </>
  )
}

function Unchanged({ work: { lane, reference, target, merged, worktree } }: { work: Work }): JSX.Element {
  if (!merged || !target) {
    return (
      <Empty icon="branch" title="No changes yet">
        <p>What the lane {lane} changes will show here, committed or not.</p>
      </Empty>
    )
  }
  return (
    <Empty icon="check" title={`All of its work is in ${target}`}>
      {worktree && (
        <Command
          label="Command to clear the lane away"
          text={shellCommand(['handshake', 'kill', reference, '--remove-worktree'])}
        />
      )}
    </Empty>
  )
}
