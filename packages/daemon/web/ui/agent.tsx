import type { JSX } from 'preact'
import { useAgent, useAgentLabel } from '../data/overview.ts'

export function AgentMark({ name }: { name: string }): JSX.Element {
  return <span class="agent-mark" style={{ background: useAgent(name)?.colour }} aria-hidden="true" />
}

export function Agent({ name }: { name: string }): JSX.Element {
  return (
    <span class="agent">
      <AgentMark name={name} />
      <span class="clip">{useAgentLabel(name)}</span>
    </span>
  )
}
