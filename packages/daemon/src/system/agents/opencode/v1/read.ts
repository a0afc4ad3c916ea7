import { z } from 'zod'
import type { Change } from '../../../../model/change.ts'
import { inRun } from '../../parts.ts'
import { entriesOf, modelOf, titleOf } from '../entries.ts'
import { toMessages } from './messages.ts'
import type { Whole } from './rows.ts'
import { MessageInfo, NativePart, SessionInfo } from './schema.ts'
import { statusAfter } from './status.ts'

const SHELL_PROMPT = 'The following tool was executed by the user'
/** The only sign of `run` in a later turn: it puts an argument that has a space in quotes. */
const QUOTED_BY_RUN = /^".* .*"$/s

export const State = z.object({
  /** When the newest reply began. Revisions of anything older say nothing about the session's status. */
  repliedAt: z.number(),
  /** The message that announced the last `!command`. */
  shellPrompt: z.string().optional(),
  /** `run` began the session. */
  headless: z.boolean().optional(),
  /** The last prompt was typed on a screen, for all that can be told. */
  typed: z.boolean().optional(),
})
type State = z.infer<typeof State>

export function readSession(raw: unknown, callId: string | undefined, state: State): Change[] {
  const info = SessionInfo.safeParse(raw).data
  if (!info) return [{ type: 'unknown', kind: 'session' }]
  const { title, parentID, permission: rules = [] } = info
  // `run` has nobody to put a question to.
  if (!parentID && rules.some(({ permission, action }) => permission === 'question' && action === 'deny'))
    state.headless = true
  return [
    {
      type: 'facts',
      cwd: info.directory,
      startedAt: info.time.created,
      ...titleOf(title),
      ...(parentID && { parent: { nativeId: parentID, callId } }),
    },
  ]
}

export function readMessage(whole: Whole, state: State): Change[] {
  const info = MessageInfo.safeParse(whole.info).data
  if (!info) return [{ type: 'unknown', kind: 'message' }]

  const changes: Change[] = []
  const parts: NativePart[] = []
  for (const raw of whole.parts) {
    const part = NativePart.safeParse(raw).data
    if (part) parts.push(part)
    else changes.push({ type: 'unknown', kind: typeof raw.type === 'string' ? `part:${raw.type}` : 'part' })
  }

  const calls = parts.filter((part) => part.type === 'tool').filter(({ state }) => state.status !== 'pending')
  changes.push(...entriesOf(info.id, toMessages(info, parts, calls)))

  if (info.time.created < state.repliedAt) return changes
  if (info.role === 'assistant') state.repliedAt = info.time.created
  changes.push(...modelOf(info.modelID))
  if (parts.some((part) => part.type === 'text' && part.synthetic && part.text === SHELL_PROMPT))
    state.shellPrompt = info.id
  const [text] = parts.flatMap((part) => (part.type === 'text' && !part.synthetic ? part.text : []))
  const isLater = state.repliedAt > 0 && info.time.created > state.repliedAt
  if (info.role === 'user' && isLater && text !== undefined) state.typed = !QUOTED_BY_RUN.test(text)
  const status = statusAfter(info, calls)
  // A `!command` asks nothing of the model, and a prompt's row is written before the parts that tell it from one.
  const prompt = info.role === 'user' ? info.id : (info.parentID ?? '')
  const isWork = prompt !== state.shellPrompt && (info.role !== 'user' || parts.length > 0)
  if (status.status === 'running' && !isWork) return changes
  return [
    ...changes,
    {
      type: 'status',
      ...inRun(state.headless && !state.typed, status),
      time: info.time.completed ?? info.time.created,
    },
  ]
}
