import { HandshakeError } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import { rankAgents } from '@handshake/daemon/features/restore/choice'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import { count, resetRemark } from '../terminal/words.ts'
import { wordsOf } from './catalogue.ts'
import { cell, type Menu, type Span } from './layout.ts'
import type { Preview } from './previews.ts'

const LABEL_WIDTH = 14

export type Agent = Api['agent-choices']['output'][number]

export function usableAgents(agents: Agent[]): Agent[] {
  const restorable = agents.filter(({ restorable }) => restorable)
  const usable = restorable.filter(({ installed }) => installed)
  if (usable.length > 0) return usable
  throw new HandshakeError(
    'AGENT_NOT_FOUND',
    'No agent to carry on in is on PATH.',
    `Install one of ${restorable.map(({ label }) => label).join(', ')}, or print a brief with \`handshake handoff\`.`,
  )
}

export function agentMenu(agents: Agent[], source: SessionView | undefined, preview: Preview): Menu<Agent> {
  const own = ({ name }: Agent): boolean => name === source?.agent
  const ranked = rankAgents(agents, source)

  function remark(agent: Agent): Span {
    if (agent.limited) return [`hit its usage limit${agent.resetsAt ? `, ${resetRemark(agent.resetsAt)}` : ''}`, 'red']
    if (own(agent)) return ["this session's own agent", 'dim']
    return [agent.count > 0 ? count(agent.count, 'saved session') : '', 'dim']
  }

  return {
    question: source?.title ? `Carry on in which agent?  ${source.title}` : 'Carry on in which agent?',
    verb: 'restore',
    identify: ({ name }) => name,
    matching: (query) =>
      ranked.filter(({ name, label }) =>
        wordsOf(query).every((word) => `${name} ${label}`.toLowerCase().includes(word)),
      ),
    tally: (matches) => count(matches, 'agent'),
    row: (agent, _width, focused) => [[cell(agent.label, LABEL_WIDTH), focused ? 'bold' : undefined], remark(agent)],
    preview: (_agent, width) => (source ? preview(source, width) : []),
  }
}
