import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import type { TimelineEntry } from '../../src/history/checkpoints/timeline.ts'
import { shownChanges } from '../../src/history/drift/shown.ts'
import { RewindButton } from '../actions/rewind.tsx'
import { sessionLink } from '../shell/route.ts'
import { counted } from '../text/format.ts'
import { Markdown } from '../text/markdown.tsx'
import { Agent } from '../ui/agent.tsx'
import { Command } from '../ui/command.tsx'
import { Fold } from '../ui/fold.tsx'
import { More } from '../ui/more.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { Changes, LineCounts } from './changes.tsx'
import { KINDS, nameOf, useCheckpoints } from './checkpoints.ts'

export function Timeline({ id }: { id: string }): JSX.Element {
  const list = useCheckpoints(id)
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <Empty icon="clock" title="No checkpoints yet">
            <p>One is taken after each reply of a live session. You can also mark this moment.</p>
            <Command label="Checkpoint command" text={shellCommand(['handshake', 'checkpoint', id])} />
          </Empty>
        ) : (
          <section aria-label="Checkpoints">
            <ol class="timeline">
              {items.map((entry) => (
                <Entry
                  key={entry.id}
                  session={id}
                  entry={entry}
                  startOpen={entry === items.find(changedFiles)}
                  first={!more && entry === items.at(-1)}
                />
              ))}
            </ol>
            {more && <More label="Load earlier checkpoints" of={list} load={list.loadMore} />}
          </section>
        )
      }
    </Loaded>
  )
}

function changedFiles({ changed }: TimelineEntry): boolean {
  return Boolean(changed?.length)
}

function Entry({
  session,
  entry,
  startOpen,
  first,
}: {
  session: string
  entry: TimelineEntry
  startOpen: boolean
  first: boolean
}): JSX.Element {
  const { id, kind, agent, createdAt, summary, decisions, changed, commits, problem } = entry
  return (
    <li data-kind={kind}>
      <h2>{nameOf(entry)}</h2>
      <p class="facts">
        <span>{KINDS[kind]}</span>
        {agent && <Agent name={agent} />}
        <Time at={createdAt} exact />
        <code>{id}</code>
        <a class="action" href={sessionLink(session, { tab: 'restore', checkpoint: id })}>
          Restore from here
        </a>
        <RewindButton entry={entry} />
      </p>
      {summary && <Markdown text={summary} />}
      {decisions?.map((decision) => (
        <p key={decision}>
          <span class="pill">decision</span> {decision}
        </p>
      ))}
      {commits.map((commit) => (
        <p key={commit.id}>
          <code>{commit.id.slice(0, 7)}</code> {commit.subject}
        </p>
      ))}
      {problem ? (
        <p class="muted">No snapshot: {problem}</p>
      ) : first && !changed ? (
        <p class="muted">The first snapshot</p>
      ) : changed?.length === 0 && entry.unknown.length === 0 ? (
        <p class="muted">No files changed</p>
      ) : (
        <Fold
          startOpen={startOpen}
          summary={
            <>
              {changed ? `${counted(shownChanges(changed).length, 'file')} changed` : 'Changes'}
              {changed && <LineCounts files={shownChanges(changed)} />}
            </>
          }
        >
          <Changes checkpoint={id} />
        </Fold>
      )}
    </li>
  )
}
