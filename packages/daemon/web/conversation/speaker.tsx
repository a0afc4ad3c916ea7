import type { JSX } from 'preact'
import { useAgentLabel } from '../data/overview.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import type { Entry } from './entries.ts'

export function Speaker({ speaker, message: { agent } }: Entry): JSX.Element {
  if (speaker === 'user') return <Named icon="person" name="You" />
  if (speaker === 'handshake') return <Named icon="swap" name="Handshake" />
  return agent ? <Agent name={agent} /> : <Named icon="clock" name="An earlier agent" />
}

export function NoteTitle({ agent }: Pick<Entry['message'], 'agent'>): JSX.Element {
  return <>Handshake's note to {useAgentLabel(agent ?? 'the agent')}</>
}

function Named({ icon, name }: { icon: IconName; name: string }): JSX.Element {
  return (
    <span class="agent">
      <Icon name={icon} />
      {name}
    </span>
  )
}
