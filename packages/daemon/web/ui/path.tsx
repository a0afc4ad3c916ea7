import { Fragment, type JSX } from 'preact'
import { useContext } from 'preact/hooks'
import type { ThreadView } from '../../src/history/sessions/view.ts'
import { Overview } from '../data/overview.ts'
import { Agent, AgentMark } from './agent.tsx'
import { Icon } from './icon.tsx'

const NAMED = 2
const SHOWN = 4

/** The agents that a thread went through. A long path keeps its end, and names only where it is now. */
export function Path({ path }: Pick<ThreadView, 'path'>): JSX.Element {
  // An undo is a step within one agent.
  const steps = path.filter(({ agent }, at) => agent !== path[at - 1]?.agent)
  const { agents } = useContext(Overview)
  const label = steps.map(({ agent }) => agents.find(({ name }) => name === agent)?.label ?? agent).join(' → ')
  return (
    <span class="path" role="img" aria-label={label} title={label}>
      {steps.length > SHOWN && '…'}
      {steps.slice(-SHOWN).map((step, at) => (
        <Fragment key={step.id}>
          {at > 0 && <Icon name="chevron" />}
          {steps.length <= NAMED || step === steps.at(-1) ? (
            <Agent name={step.agent} />
          ) : (
            <AgentMark name={step.agent} />
          )}
        </Fragment>
      ))}
    </span>
  )
}
