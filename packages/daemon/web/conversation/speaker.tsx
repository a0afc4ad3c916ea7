import type { JSX } from 'preact'
import { MARK } from '../../src/model/marks.ts'
import { useAgentLabel } from '../data/overview.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon, type IconName } from '../ui/icon.tsx'
import type { Entry } from './entries.ts'

const GIST_LENGTH = 200

export function Speaker({ speaker, message: { agent } }: Entry): JSX.Element {
  if (speaker === 'user') return <Named icon="person" name="You" />
  if (speaker === 'handshake') return <Named icon="swap" name="Handshake" />
  return agent ? <Agent name={agent} /> : <Named icon="clock" name="An earlier agent" />
}

/** A copy can end on several notes, so each shows how it begins. */
export function NoteTitle({ agent, text }: Pick<Entry['message'], 'agent'> & { text: string }): JSX.Element {
  const gist = text.slice(text.indexOf(MARK) + MARK.length, GIST_LENGTH)
  return (
    <span class="clip">
      Note to {useAgentLabel(agent ?? 'the agent')}: {gist}
    </span>
  )
}

function Named({ icon, name }: { icon: IconName; name: string }): JSX.Element {
  return (
    <span class="agent">
      <Icon name={icon} />
      {name}
    </span>
  )
}
