import { z } from 'zod'
import type { Change } from '../../../../model/change.ts'
import { only } from '../../../../model/message.ts'
import { summaryOf } from '../../parts.ts'
import { entriesOf, modelOf, type Slots, titleOf } from '../entries.ts'
import type { Json } from '../json.ts'
import { noticeOf, promptSlots, replySlots, shellSlots } from './messages.ts'
import { Content, NativeMessage, type Reply, SessionInfo } from './schema.ts'
import { failureStatus, statusesOf } from './status.ts'

const MAX_JOBS = 20

export const State = z.object({
  /** The turn's last reply failed, so the end of the turn has nothing to add. */
  replyFailed: z.boolean().optional(),
  /** The latest background commands and subagents, each with the call that started it. */
  jobs: z.array(z.object({ id: z.string(), callId: z.string() })).optional(),
})
type State = z.infer<typeof State>

export function readSession(raw: unknown, callId: string | undefined): Change[] {
  const info = SessionInfo.safeParse(raw).data
  if (!info) return [{ type: 'unknown', kind: 'session' }]
  const { location, time, title, parentID, forkedFrom } = info
  const parent = parentID ? { nativeId: parentID, callId } : undefined
  return [{ type: 'facts', cwd: location.directory, startedAt: time.created, parent, forkedFrom, ...titleOf(title) }]
}

export function readMessage({ message, elsewhere = {} }: { message: Json; elsewhere?: Json }, state: State): Change[] {
  const unread = Object.keys(elsewhere).map((table): Change => ({ type: 'unknown', kind: `table:${table}` }))
  const known = NativeMessage.safeParse(message).data
  if (known) return [...changesOf(known, state), ...unread]
  // An undo may still have to point at it.
  return [...entriesOf(String(message.id), {}), { type: 'unknown', kind: `message:${message.type}` }, ...unread]
}

function changesOf(message: NativeMessage, state: State): Change[] {
  const { id } = message
  const time = message.time.created
  switch (message.type) {
    case 'user':
      state.replyFailed = undefined
      return [...entriesOf(id, promptSlots(message)), { type: 'status', status: 'running', time }]
    case 'assistant':
      return readReply(message, state)
    case 'shell':
      return entriesOf(id, shellSlots(message))
    case 'compaction': {
      const text = message.status === 'completed' ? message.summary?.trim() : undefined
      return entriesOf(id, text ? { said: { ...only('system', summaryOf(text)), time } } : {})
    }
    case 'idle': {
      const { error } = message
      const notice = noticeOf(state.replyFailed ? undefined : error, time)
      const status = error ? failureStatus(error, time) : ({ status: 'idle' } as const)
      return [...entriesOf(id, { notice }), { type: 'status', ...status, time }]
    }
    case 'synthetic':
      return entriesOf(id, finishedJob(message, state))
    default:
      return entriesOf(id, {})
  }
}

function readReply(reply: Reply, state: State): Change[] {
  const content: Content[] = []
  const unknown: Change[] = []
  for (const raw of reply.content) {
    const known = Content.safeParse(raw).data
    if (known) content.push(known)
    else unknown.push({ type: 'unknown', kind: `content:${raw.type}` })
  }

  const calls = content.filter((each) => each.type === 'tool')
  for (const { id: callId, state: call } of calls) {
    const id = call.metadata.shellID ?? call.metadata.sessionID
    if (call.metadata.status !== 'running' || typeof id !== 'string') continue
    state.jobs = [...(state.jobs ?? []).filter((job) => job.id !== id), { id, callId }].slice(-MAX_JOBS)
  }
  state.replyFailed = reply.error && true
  return [
    ...entriesOf(reply.id, replySlots(reply, content)),
    ...unknown,
    ...modelOf(reply.model?.id),
    ...statusesOf(reply, calls).map((status): Change => ({ type: 'status', ...status })),
  ]
}

function finishedJob({ metadata, text, time }: NativeMessage & { type: 'synthetic' }, { jobs }: State): Slots {
  const callId = jobs?.find(({ id }) => id === (metadata.shellID ?? metadata.childID))?.callId
  if (!callId) return {}
  return { notice: { ...only('system', { type: 'notice', kind: 'finished', text, callId }), time: time.created } }
}
