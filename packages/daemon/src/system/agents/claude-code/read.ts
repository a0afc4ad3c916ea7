import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Facts, Position } from '../../../model/change.ts'
import { type Message, partsOf } from '../../../model/message.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { QUESTIONS } from './actions.ts'
import { meaningOf } from './read-message.ts'
import { blocksOf } from './read-parts.ts'
import { BOOKKEEPING, ChainRecord, SideRecord } from './schema.ts'

const MAX_STEP_RECORDS = 256
const MAX_TITLES = 20

const State = z.object({
  /** Whether this is a subagent's transcript. Unset before the first chain record. */
  sidechain: z.boolean().optional(),
  hasDirectory: z.boolean().default(false),
  /** The reply that is being read, which has one record a block. */
  replyId: z.string().optional(),
  /**
   * The records since that reply, or the last prompt, began. Each parallel result names its own call as its parent,
   * so a parent among these means "goes on", and only another one means "branches".
   */
  step: z.array(z.string()).default([]),
  /** That reply's calls. A damaged line among them looks like a branch and ends the step, but their results go on. */
  calls: z.array(z.string()).default([]),
  /** The last chain record, or the one that the user moved to since. */
  leaf: z.string().optional(),
  /** Claude Code 1 opens a file with titles, its own among other sessions', each naming a record that may follow. */
  titles: z.array(z.object({ leaf: z.string().optional(), text: z.string() })).default([]),
})
type State = z.infer<typeof State>

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return {
    state: () => state,
    read(raw) {
      const type = isObject(raw) && typeof raw.type === 'string' ? raw.type : '(no type)'
      const chain = isObject(raw) && 'uuid' in raw ? ChainRecord.safeParse(raw).data : undefined
      if (chain) return readChain(state, chain)
      if (BOOKKEEPING.test(type)) return []
      const side = SideRecord.safeParse(raw).data
      return side ? readSide(state, side) : [{ type: 'unknown', kind: type }]
    },
  }
}

function readChain(state: State, record: ChainRecord): Change[] {
  const first = state.sidechain === undefined
  state.sidechain ??= record.isSidechain ?? false
  // Claude Code 1 wrote subagents into their parent's file. They stay raw; their outcome is in the tool result.
  if (record.isSidechain && !state.sidechain) return []

  const { message, status } = meaningOf(record)
  const time = parseTime(record.timestamp)
  const answers = hasResult(message) && state.calls.includes(record.parentUuid ?? '')
  const from = first || answers ? undefined : positionOf(state, record)
  advance(state, record, message, from !== undefined)

  const changes: Change[] = [factsOf(state, record, first)]
  for (const { file } of message ? partsOf([message], 'tool_result') : [])
    if (file) changes.push({ type: 'file', name: file })
  changes.push({ type: 'entry', key: record.uuid, from, message: message && { ...message, time } })
  if (status && time) changes.push({ type: 'status', ...status, time })
  if (!isUnderstood(record)) changes.push({ type: 'unknown', kind: record.type })
  return changes
}

function hasResult(message: Message | undefined): boolean {
  return message?.parts.some(({ type }) => type === 'tool_result') ?? false
}

function isUnderstood({ type, message }: ChainRecord): boolean {
  return type === 'user' || type === 'assistant'
    ? message !== undefined && !blocksOf(message.content).some((block) => block.type === 'malformed')
    : ['attachment', 'system', 'progress'].includes(type)
}

function positionOf({ step }: State, { parentUuid, logicalParentUuid, subtype }: ChainRecord): Position | undefined {
  const parent = parentUuid ?? logicalParentUuid
  if (parent) return step.includes(parent) ? undefined : { at: 'after', key: parent, parent: true }
  return parentUuid === null && subtype !== 'compact_boundary' ? { at: 'start' } : undefined
}

function advance(state: State, record: ChainRecord, message: Message | undefined, branched: boolean): void {
  const replyId = record.type === 'assistant' ? record.message?.id : undefined
  const newReply = replyId !== undefined && replyId !== state.replyId
  const opensStep = newReply || (message?.role === 'user' && !hasResult(message))
  if (opensStep || branched) state.step = []
  if (opensStep) Object.assign(state, { replyId, calls: [] })
  if (message?.parts.some(({ type }) => type === 'tool_call'))
    state.calls = [...state.calls, record.uuid].slice(-MAX_STEP_RECORDS)
  // What follows a compaction may name the last message that was kept through it as its parent.
  state.step.push(...(record.compactMetadata?.preservedMessages?.uuids.slice(-1) ?? []), record.uuid)
  state.step.splice(0, state.step.length - MAX_STEP_RECORDS)
  state.leaf = record.uuid
}

function factsOf(state: State, record: ChainRecord, first: boolean): Facts {
  // Later records follow the shell's `cd`, but the session belongs where it was started.
  const cwd = state.hasDirectory ? undefined : record.cwd
  state.hasDirectory ||= Boolean(cwd)
  const model = record.message?.model
  const title = state.titles.findLast(({ leaf }) => leaf === record.uuid)
  return {
    type: 'facts',
    cwd,
    title: title && { text: title.text, by: 'agent' },
    branch: record.gitBranch === 'HEAD' ? undefined : record.gitBranch,
    model: model === '<synthetic>' ? undefined : model,
    forkedFrom: record.forkedFrom?.sessionId,
    parent: first && state.sidechain && record.sessionId ? { nativeId: record.sessionId } : undefined,
  }
}

function readSide(state: State, record: SideRecord): Change[] {
  switch (record.type) {
    case 'call-started':
      return QUESTIONS.includes(record.name)
        ? []
        : [{ type: 'status', status: 'running', time: Date.parse(record.timestamp) }]
    case 'custom-title':
      return [{ type: 'facts', title: { text: record.customTitle, by: 'user' } }]
    case 'ai-title':
      return [{ type: 'facts', title: { text: record.aiTitle, by: 'agent' } }]
    case 'summary':
      state.titles = [...state.titles, { leaf: record.leafUuid, text: record.summary }].slice(-MAX_TITLES)
      return state.leaf && record.leafUuid === state.leaf
        ? [{ type: 'facts', title: { text: record.summary, by: 'agent' } }]
        : []
    case 'last-prompt': {
      const { leafUuid: key, explicit } = record
      if (!key || key === state.leaf || (!explicit && state.step.includes(key))) return []
      const entry: Change = {
        type: 'entry',
        key: `${state.leaf}>${key}`,
        from: { at: explicit ? 'after' : 'other-branch', key },
      }
      Object.assign(state, { step: [], leaf: key })
      return [entry]
    }
  }
}
