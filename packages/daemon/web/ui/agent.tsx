import type { JSX } from 'preact'
import { useAgentLabel } from '../data/overview.ts'

export function AgentMark({ name }: { name: string }): JSX.Element {
  return <span class="agent-mark" data-agent={name} aria-hidden="true" />
}

export function Agent({ name }: { name: string }): JSX.Element {
  return (
    <span class="agent">
      <AgentMark name={name} />
      <span class="clip">{useAgentLabel(name)}</span>
    </span>
  )
}
