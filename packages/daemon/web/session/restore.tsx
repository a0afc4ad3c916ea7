import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { Overview } from '../data/overview.ts'
import { moment } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Command } from '../ui/command.tsx'
import { Failed, Loading } from '../ui/states.tsx'
import { nameOf, useCheckpoints } from './checkpoints.ts'

const NAME_LENGTH = 80

export function Restore({ session, checkpoint = '' }: { session: SessionView; checkpoint?: string }): JSX.Element {
  const targets = useContext(Overview).agents.filter(({ restorable }) => restorable)
  const others = targets.filter(({ name }) => name !== session.agent)
  const [chosen, setChosen] = useState<string | null>(null)
  const [at, setAt] = useState(checkpoint)
  const list = useCheckpoints(session.id)
  const checkpoints = list.value?.items ?? []
  const agent = chosen ?? (others.find(({ installed }) => installed) ?? others[0])?.name
  if (!agent) return <Loading />

  return (
    <section class="restore" aria-label="Restore">
      <fieldset>
        <legend>Continue in</legend>
        <div class="choices">
          {targets.map(({ name, installed }) => (
            <label key={name}>
              <input type="radio" name="agent" checked={name === agent} onChange={() => setChosen(name)} />
              <Agent name={name} />
              {!installed && <small>not installed</small>}
            </label>
          ))}
        </div>
      </fieldset>
      <fieldset>
        <legend>From</legend>
        <select aria-label="Checkpoint" value={at} onChange={(event) => setAt(event.currentTarget.value)}>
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
        {list.failure && <Failed failure={list.failure} retry={list.retry} />}
      </fieldset>
      <fieldset>
        <legend>Run in a terminal</legend>
        <Command
          label="Restore command"
          text={shellCommand(['handshake', 'restore', session.id, '--agent', agent, ...(at ? ['--at', at] : [])])}
        />
      </fieldset>
    </section>
  )
}
