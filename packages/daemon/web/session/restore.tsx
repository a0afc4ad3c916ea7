import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import { useLayoutEffect } from 'preact/hooks'
import { continuesByDefault, rankAgents } from '../../src/features/restore/choice.ts'
import type { SessionView, ThreadView } from '../../src/history/sessions/view.ts'
import { AgentChoice, type Target } from '../actions/agent-choice.tsx'
import { CarryOn, type Move } from '../actions/carry-on.tsx'
import { Problem, Warnings } from '../actions/notices.tsx'
import { get } from '../data/api.ts'
import { useQuery, useResource } from '../data/resource.ts'
import { choose, type Place, sessionLink } from '../shell/route.ts'
import { moment } from '../text/format.ts'
import { Command } from '../ui/command.tsx'
import { Failed, Loaded } from '../ui/states.tsx'
import { nameOf, useCheckpoints } from './checkpoints.ts'

const NAME_LENGTH = 80

interface Props {
  session: SessionView
  thread: ThreadView
  place: Place
}

export function Restore(props: Props): JSX.Element {
  return (
    <Loaded from={useQuery('agent-choices', {})}>
      {(agents) => <Choices {...props} targets={agents.filter(({ restorable }) => restorable)} />}
    </Loaded>
  )
}

/** The address is the only state. A default is put there as soon as it is shown, so that it never changes by itself. */
function Choices({ session, thread, place, targets }: Props & { targets: Target[] }): JSX.Element {
  const ranked = rankAgents(targets, session)
  const {
    checkpoint: at,
    dir,
    agent = (ranked.find(({ installed }) => installed) ?? ranked[0])?.name,
    continue: continues = continuesByDefault(session, at),
  } = place
  const change = (changes: Place): void =>
    choose(sessionLink(session.id, { ...place, agent, continue: continues, ...changes }))
  useLayoutEffect(() => {
    if (place.agent !== agent || place.continue !== continues) change({})
  })

  const target = targets.find(({ name, aliases }) => [name, ...aliases].some((each) => each === agent))
  const find = async (): Promise<unknown> => (at ? get('find-checkpoint', { session: session.id, at }) : null)
  const { failure } = useResource(at ?? '', find, find)
  const lost = failure?.status === undefined ? undefined : failure
  const isPartial = dir !== undefined && !dir.startsWith('/')
  const move =
    target && !lost && !isPartial
      ? { session: session.id, agent: target.name, at, dir, continue: continues }
      : undefined

  return (
    <section class="restore" aria-label="Restore">
      <AgentChoice targets={targets} named={agent} chosen={target} choose={(agent) => change({ agent })} />
      <div class="pair">
        <fieldset>
          <legend>From</legend>
          <CheckpointSelect session={session.id} at={at} onChange={(checkpoint) => change({ checkpoint })} />
          <Problem of={lost && { message: lost.message, remedy: 'Choose another above.' }} />
        </fieldset>
        <fieldset>
          <legend>
            In the directory <code class="muted">--dir</code>
          </legend>
          <input
            type="text"
            aria-label="Directory"
            spellcheck={false}
            autocapitalize="off"
            placeholder={session.cwd ?? undefined}
            value={dir ?? ''}
            onInput={(event) => change({ dir: event.currentTarget.value || undefined })}
          />
          <Warnings of={isPartial ? ["Give the directory's whole path, starting with `/`."] : []} />
        </fieldset>
      </div>
      <label class="check">
        <input
          type="checkbox"
          checked={continues}
          onChange={(event) => change({ continue: event.currentTarget.checked })}
        />
        Have the agent continue the work as soon as it opens
      </label>
      <CarryOn session={session} thread={thread} move={target?.installed ? move : undefined} />
      {move && (
        <fieldset>
          <legend>Or do it all in a terminal</legend>
          <Command label="Restore command" text={commandFor(move)} />
        </fieldset>
      )}
    </section>
  )
}

function commandFor({ session, agent, at, dir, continue: continues }: Move): string {
  const options = [
    '--agent',
    agent,
    ...(at ? ['--at', at] : []),
    ...(dir ? ['--dir', dir] : []),
    ...(continues ? ['--continue'] : []),
  ]
  return shellCommand(['handshake', 'restore', session, ...options])
}

interface SelectProps {
  session: string
  at: string | undefined
  onChange(checkpoint: string | undefined): void
}

function CheckpointSelect({ session, at, onChange }: SelectProps): JSX.Element {
  const list = useCheckpoints(session)
  const checkpoints = list.value?.items ?? []
  return (
    <>
      <select
        aria-label="Checkpoint"
        value={at ?? ''}
        onChange={(event) => onChange(event.currentTarget.value || undefined)}
      >
        <option value="">The end of the conversation</option>
        {checkpoints.map((entry) => (
          <option key={entry.id} value={entry.id}>
            {moment(entry.createdAt)} · {nameOf(entry).slice(0, NAME_LENGTH)}
          </option>
        ))}
        {at && !checkpoints.some(({ id }) => id === at) && <option value={at}>Checkpoint {at}</option>}
      </select>
      {list.value?.more && (
        <button type="button" class="more" onClick={list.loadMore}>
          List earlier checkpoints
        </button>
      )}
      {list.failure?.status !== undefined && <Failed failure={list.failure} retry={list.retry} />}
    </>
  )
}
