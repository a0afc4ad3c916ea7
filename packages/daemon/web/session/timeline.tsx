import { count } from '@handshake/core/count'
import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import type { TimelineEntry } from '../../src/history/checkpoints/timeline.ts'
import { shownChanges } from '../../src/history/drift/shown.ts'
import { RewindButton } from '../actions/rewind.tsx'
import { sessionLink } from '../shell/route.ts'
import { Markdown } from '../text/markdown.tsx'
import { Agent } from '../ui/agent.tsx'
import { Command } from '../ui/command.tsx'
import { Fold } from '../ui/fold.tsx'
import { More } from '../ui/more.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { Changes, LineCounts } from './changes.tsx'
import { KINDS, nameOf, subjectOf, useCheckpoints } from './checkpoints.ts'
import { byTurn, type Turn } from './turns.ts'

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
              {byTurn(items).map((turn) => (
                <li key={turn[0].turn ?? turn[0].id} data-marked={turn.some(({ kind }) => kind === 'manual')}>
                  <h2>{headingOf(turn)}</h2>
                  {turn.map((entry) => (
                    <Entry
                      key={entry.id}
                      session={id}
                      entry={entry}
                      turn={turn}
                      startOpen={entry === items.find(changedFiles)}
                      first={!more && entry === items.at(-1)}
                    />
                  ))}
                </li>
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

function headingOf([latest]: Turn): string {
  return subjectOf(latest) ?? latest.title ?? KINDS[latest.kind]
}

/** When a checkpoint's changes were made. They are the turn's only if its start has a snapshot. */
function periodOf({ kind }: TimelineEntry, turn: Turn): string {
  if (kind === 'prompt') return 'between turns'
  const hasStart = turn.some(({ kind, problem }) => kind === 'prompt' && !problem)
  return kind === 'response' && hasStart ? 'in this turn' : 'since the checkpoint before'
}

function Entry({
  session,
  entry,
  turn,
  startOpen,
  first,
}: {
  session: string
  entry: TimelineEntry
  turn: Turn
  startOpen: boolean
  first: boolean
}): JSX.Element {
  const { id, kind, title, agent, createdAt, summary, decisions, changed, commits, problem } = entry
  return (
    <article class="checkpoint" aria-label={nameOf(entry)}>
      {title && title !== headingOf(turn) && <h3>{title}</h3>}
      <p class="facts">
        <span>{KINDS[kind]}</span>
        {agent && kind === 'response' && <Agent name={agent} />}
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
              {changed?.length ? `${count(shownChanges(changed).length, 'file')} changed` : 'Changes'}{' '}
              {periodOf(entry, turn)}
              {changed && <LineCounts files={shownChanges(changed)} />}
            </>
          }
        >
          <Changes checkpoint={id} />
        </Fold>
      )}
    </article>
  )
}
