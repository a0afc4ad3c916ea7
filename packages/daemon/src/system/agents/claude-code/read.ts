import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Facts, Position } from '../../../model/change.ts'
import { digestOf } from '../../../model/hash.ts'
import { type Message, only, partsOf, textOf } from '../../../model/message.ts'
import { planIn, planTitle } from '../../../model/plan-prompt.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { compiled } from '../compiled.ts'
import { inRun } from '../parts.ts'
import { below } from '../record-chain.ts'
import { tagged } from '../tagged.ts'
import { actionOf, QUESTIONS } from './actions.ts'
import { Commands, judgeCommand } from './read-commands.ts'
import { Jobs, readJobs, readNotifications } from './read-jobs.ts'
import { meaningOf } from './read-message.ts'
import { blocksOf, textIn } from './read-parts.ts'
import { directoryAfter, directoryAt, Place } from './read-place.ts'
import { Queue, queuedBefore, readOperation } from './read-queue.ts'
import { BOOKKEEPING, ChainRecord, SideRecord } from './schema.ts'

const MAX_STEP_RECORDS = 256
const MAX_TITLES = 20
/** The entry point of `claude -p`. */
const PRINTING = 'sdk-cli'

const chainRecordIn = compiled(ChainRecord)

const State = z.object({
  /** Whether this is a subagent's transcript. Unset before the first chain record. */
  sidechain: z.boolean().optional(),
  place: Place.prefault({}),
  queue: Queue.prefault({}),
  jobs: Jobs.default([]),
  hasPrompt: z.boolean().default(false),
  /** Whether the last turn ended on an error. */
  failed: z.boolean().default(false),
  commands: Commands.prefault({}),
  /** The last call that asked to approve a plan. */
  planCall: z.object({ key: z.string(), id: z.string(), digest: z.string(), time: z.number().optional() }).optional(),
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
      const chain = isObject(raw) && 'uuid' in raw ? chainRecordIn(raw) : undefined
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

  // A warm-up may open a session's own file.
  if (record.isSidechain === false) state.sidechain = false

  const { message: meant, status, news = '' } = meaningOf(record)
  const time = parseTime(record.timestamp)
  const { isLocal, retracted } = judgeCommand(state.commands, record)
  const message = isLocal ? undefined : meant
  const queued = queuedBefore(state.queue, record, message, state.replyId)
  const answers = hasResult(message) && state.calls.includes(record.parentUuid ?? '')
  const from = first || answers ? undefined : positionOf(state, record)
  advance(state, record, message, from !== undefined)
  const ended = [...readJobs(state.jobs, record, message, time), ...readNotifications(state.jobs, news, time)]

  const changes: Change[] = [factsOf(state, record, message, first), ...queued]
  for (const { file } of message ? partsOf([message], 'tool_result') : [])
    if (file) changes.push({ type: 'file', name: file })
  changes.push(
    {
      type: 'entry',
      key: record.uuid,
      from: retracted ? { at: 'before', key: retracted } : from,
      message: message && { role: message.role, parts: message.parts, time },
    },
    ...approvedPlan(state, record, message, time),
    ...ended,
  )
  if (status) state.failed = status.status === 'error'
  if (status && time) changes.push({ type: 'status', time, ...inRun(record.entrypoint === PRINTING, status) })
  if (!isUnderstood(record)) changes.push({ type: 'unknown', kind: record.type })
  return changes
}

/** The call may lack the plan, which is in a file, and the user may edit that before approving it. The result has it. */
function approvedPlan(state: State, record: ChainRecord, message: Message | undefined, time?: number): Change[] {
  const [part, ...others] = message?.parts ?? []
  if (part?.type === 'tool_call' && part.name === 'ExitPlanMode' && others.length === 0)
    state.planCall = { key: record.uuid, id: part.id, digest: digestOf(part.action ?? null), time }

  const [plan, call] = [record.toolUseResult?.plan, state.planCall]
  if (!plan || part?.type !== 'tool_result' || part.callId !== call?.id) return []
  const [name, input] = ['ExitPlanMode', { plan }]
  const action = actionOf(name, input)
  if (digestOf(action) === call.digest) return []
  const revised = only('assistant', { type: 'tool_call', id: call.id, name, input, action })
  return [{ type: 'entry', key: call.key, revises: true, message: { ...revised, time: call.time } }]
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
  if (parent) return step.includes(parent) ? undefined : below(parent)
  return parentUuid === null && subtype !== 'compact_boundary' ? { at: 'start' } : undefined
}

function advance(state: State, record: ChainRecord, message: Message | undefined, branched: boolean): void {
  const replyId = record.type === 'assistant' ? record.message?.id : undefined
  const newReply = replyId !== undefined && replyId !== state.replyId
  const opensStep = newReply || (message?.role === 'user' && !hasResult(message))
  if (opensStep || branched) state.step = []
  if (opensStep) [state.replyId, state.calls] = [replyId, []]
  if (message?.parts.some(({ type }) => type === 'tool_call'))
    state.calls = [...state.calls, record.uuid].slice(-MAX_STEP_RECORDS)
  // What follows a compaction may name the last message that was kept through it as its parent.
  const kept = record.compactMetadata?.preservedMessages?.uuids.at(-1)
  if (kept !== undefined) state.step.push(kept)
  state.step.push(record.uuid)
  if (state.step.length > MAX_STEP_RECORDS) state.step = state.step.slice(-MAX_STEP_RECORDS)
  state.leaf = record.uuid
}

function factsOf(state: State, record: ChainRecord, message: Message | undefined, first: boolean): Facts {
  const model = record.message?.model
  const prompt = message?.role === 'user' && !state.hasPrompt && !state.sidechain ? textOf(message) : undefined
  const isWarmUp = !state.hasPrompt && !message && textIn(record.message?.content) === 'Warmup'
  state.hasPrompt ||= prompt !== undefined && !prompt.startsWith('/')
  const plan = prompt && planIn(prompt)
  const title = plan ? planTitle(plan) : state.titles.findLast(({ leaf }) => leaf === record.uuid)?.text
  return {
    type: 'facts',
    cwd: directoryAt(state.place, record),
    title: title ? { text: title, by: 'agent' } : undefined,
    branch: record.gitBranch === 'HEAD' ? undefined : record.gitBranch,
    model: model === '<synthetic>' ? undefined : model,
    internal: prompt !== undefined ? false : isWarmUp || (first && state.sidechain) || undefined,
    forkedFrom: record.forkedFrom?.sessionId,
    parent: first && state.sidechain && record.sessionId ? { nativeId: record.sessionId } : undefined,
  }
}

function readSide(state: State, record: SideRecord): Change[] {
  switch (record.type) {
    case 'queue-operation': {
      readOperation(state.queue, record)
      const text = textIn(record.content).trim()
      // Claude Code kills its jobs as it exits. After a limit, they are what was left unfinished.
      const isCutOff = state.failed && tagged(text, 'status') === 'killed'
      // An older release may never record that it delivered a notification.
      const isNews = record.operation === 'enqueue' && state.leaf !== undefined && !isCutOff
      return isNews ? readNotifications(state.jobs, text, parseTime(record.timestamp)) : []
    }
    case 'relocated':
    case 'worktree-state':
      return [{ type: 'facts', cwd: directoryAfter(state.place, record) }]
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
