import { messageOf } from '@handshake/core/errors'
import type { SessionView, ThreadView } from '@handshake/daemon/history/sessions/view'
import type { Client } from '../client.ts'
import { cleanLine } from '../terminal/clean.ts'
import { wrap } from '../terminal/width.ts'
import { count, pathLabel, resetRemark, statusStyles } from '../terminal/words.ts'
import type { Line } from './layout.ts'

const LABEL_WIDTH = 7
const QUOTED_LENGTH = 600

type Fact = [label: string, text: string | null | undefined, lines: number]
export type Preview = (session: SessionView | ThreadView, width: number) => Line[]

/** Describes a session at once with what is known, and calls back when its goal and last state have arrived. */
export function previews(client: Client, onArrival: () => void): Preview {
  const known = new Map<string, Fact[]>()
  // One at a time, so that scrolling past a hundred sessions asks for few of them.
  let loading = false

  async function load(id: string): Promise<void> {
    loading = true
    known.set(id, await factsOf(client, id).catch((error): Fact[] => [['Error', messageOf(error), 2]]))
    loading = false
    onArrival()
  }

  return (session, width) => {
    const facts = known.get(session.id)
    if (!facts && !loading) void load(session.id)
    return [heading(session), ...(facts ?? [['Goal', '…', 1]]).flatMap((fact) => quote(fact, width))]
  }
}

async function factsOf(client: Client, session: string): Promise<Fact[]> {
  const { goal, lastReply, lastFailure, pending, git } = (await client.get('handoff', { session })).handoff
  const changed = git?.changeCount ? `${count(git.changeCount, 'changed file')}: ` : undefined
  return [
    ['Goal', goal, 2],
    ['Last', lastReply, 2],
    ['Fails', lastFailure?.command, 1],
    ['Next', pending[0], 1],
    ['Tree', changed && changed + git?.changes.map(({ path }) => path).join(', '), 1],
  ]
}

function heading(session: SessionView | ThreadView): Line {
  const { id, status, statusReason, resetsAt, messageCount, branch, cwd } = session
  const agents = 'path' in session ? pathLabel(session.path) : session.agent
  return [
    [`${id}  `, 'cyan'],
    [statusReason ? `${status}: ${statusReason}` : status, statusStyles[status]],
    [resetsAt ? `, ${resetRemark(resetsAt)}` : '', statusStyles[status]],
    [`  ${[agents, count(messageCount, 'message'), branch, cwd].filter(Boolean).join(' · ')}`, 'dim'],
  ]
}

/** The last line that there is room for takes all the rest, and is cut as it is drawn. */
function quote([label, text, most]: Fact, width: number): Line[] {
  if (!text) return []
  const wrapped = wrap(cleanLine(text.slice(0, QUOTED_LENGTH).toWellFormed()).trim(), width - LABEL_WIDTH)
  return [...wrapped.slice(0, most - 1), wrapped.slice(most - 1).join(' ')]
    .filter(Boolean)
    .map((line, index) => [[(index === 0 ? label : '').padEnd(LABEL_WIDTH), 'dim'], [line]])
}
