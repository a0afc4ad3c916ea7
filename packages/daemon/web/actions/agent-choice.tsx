import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Output } from '../data/api.ts'
import { moment } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Problem, Warnings } from './notices.tsx'

export type Target = Output<'agent-choices'>[number]

interface Props {
  targets: Target[]
  /** As the address has it. It may be no agent's name. */
  named: string | undefined
  chosen: Target | undefined
  choose(agent: string): void
}

export function AgentChoice({ targets, named, chosen, choose }: Props): JSX.Element {
  const [showsAll, setShowsAll] = useState(!targets.some(({ installed }) => installed))
  const usual = targets.filter((each) => each.installed || each === chosen)
  return (
    <fieldset>
      <legend>Continue in</legend>
      <div class="choices">
        {(showsAll ? targets : usual).map((each) => (
          <label key={each.name}>
            <input type="radio" name="agent" checked={each === chosen} onChange={() => choose(each.name)} />
            <Agent name={each.name} />
            {each.limited ? <small data-tone="error">limited</small> : !each.installed && <small>not installed</small>}
          </label>
        ))}
      </div>
      {usual.length < targets.length && (
        <button type="button" class="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Hide' : 'Show'} the agents that are not installed
        </button>
      )}
      {chosen ? (
        <Warnings of={cautionsOn(chosen)} />
      ) : (
        <Problem of={{ message: `No agent to carry on in is called "${named}".`, remedy: 'Choose one above.' }} />
      )}
    </fieldset>
  )
}

function cautionsOn({ label, installed, limited, resetsAt }: Target): string[] {
  return [
    ...(installed ? [] : [`${label} is not on PATH. Install it, or choose another agent.`]),
    ...(limited ? [`${label} has hit its usage limit${resetsAt ? `, until ${moment(resetsAt)}` : ''}.`] : []),
  ]
}
