// Background commands and subagents have ids of their own, and most news of their end does not name the call.
import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import { digestOf } from '../../../model/hash.ts'
import { type Message, only, partsOf, type ToolResult } from '../../../model/message.ts'
import { tagged } from '../tagged.ts'
import { type Element, elementsOf, leadingElement } from './markup.ts'
import type { ChainRecord } from './schema.ts'

const MAX_JOBS = 100
const MAX_ID_LENGTH = 100
const GOES_ON = /^(running|pending|queued|in_progress|async_launched)$/

// A subagent's transcript has only the text of a result.
const LAUNCHED = /^(?:Command running in background with ID: |Async agent launched.*\nagentId: )([\w-]+)/
const POLLED = /^(?:<retrieval_status>\w+<\/retrieval_status>\s+)?<task_id>([\w-]+)<\/task_id>.{0,100}?<status>(\w+)</s
const GONE =
  /^(?:<tool_use_error>)?(?:No (?:task|shell) found with ID: ([\w-]+)|(?:Task|Shell) ([\w-]+) is not running)/
const STOPPED = /Successfully (?:stopped task|killed shell): ([\w-]+)/

/** The jobs that run. One without a call ended before its start was written down. */
export const Jobs = z.array(z.object({ id: z.string(), callId: z.string().optional() }))
type Jobs = z.infer<typeof Jobs>

/** Notifications open a text, and advice for the model may follow each. */
export function notificationsIn(text: string): Element[] {
  const name = leadingElement(text)?.name
  if (!name?.endsWith('-notification')) return []
  return text.split(new RegExp(`^(?=<${name}>)`, 'm')).flatMap((each) => elementsOf(each).elements)
}

/** Notes the jobs that a record starts, marking their results, and gives a notice for each that it ends. */
export function readJobs(jobs: Jobs, record: ChainRecord, message: Message | undefined, time?: number): Change[] {
  const results = message ? partsOf([message], 'tool_result') : []
  for (const result of results) noteLaunch(jobs, record, result)
  if (jobs.length === 0) return []
  const { type, taskId, status } = record.attachment ?? {}
  const reports = type === 'task_status' ? [[taskId, status]] : results.flatMap((result) => reportsIn(record, result))
  return reports.flatMap(([id, status]) => {
    const callId = status && !GOES_ON.test(status) && jobs.some((job) => job.id === id) && end(jobs, id)
    return callId ? notice(`${record.uuid} ${id}`, `Task ${id}: ${status}`, callId, time) : []
  })
}

function noteLaunch(jobs: Jobs, { toolUseResult: made = {} }: ChainRecord, result: ToolResult): void {
  const isAsync = made.isAsync || made.status === 'async_launched'
  const id = made.backgroundTaskId ?? (isAsync ? (made.agentId ?? made.taskId) : LAUNCHED.exec(result.output)?.[1])
  const known = jobs.find((job) => job.id === id)
  if (known && !known.callId) return
  if (id || isAsync) result.background = true
  if (id && !known) remember(jobs, { id, callId: result.callId })
}

function reportsIn({ toolUseResult: made = {} }: ChainRecord, { output }: ToolResult): (string | undefined)[][] {
  const start = output.slice(0, 400)
  return [
    [made.task?.task_id, made.task?.status],
    [made.shellId, made.status],
    ...Object.entries(made.agents ?? {}).map(([id, { status }]) => [id, status]),
    POLLED.exec(start)?.slice(1) ?? [],
    [GONE.exec(start)?.slice(1).join(''), 'ended'],
    [made.message ? (made.task_id ?? made.shell_id) : STOPPED.exec(start)?.[1], 'stopped'],
  ]
}

/** A notification is recorded when it is queued, and often again when it is delivered. Both have one key. */
export function readNotifications(jobs: Jobs, text: string, time: number | undefined): Change[] {
  return notificationsIn(text).flatMap(({ body }) => {
    const [fields = ''] = body.split('<result>', 1)
    const status = tagged(fields, 'status')
    if (status ? GOES_ON.test(status) : fields.includes('<event>')) return []
    const ids = [...fields.matchAll(/<(?!tool-use)[a-z]+-id>([^<]+)</g)].map(([, id]) => id?.trim())
    const calls = new Set([...ids.map((id) => end(jobs, id)), tagged(fields, 'tool-use-id')].filter(Boolean))
    const said = [tagged(body, 'summary'), tagged(body, 'result')].filter(Boolean).join('\n')
    const [first, ...others] = calls
    const key = digestOf(body)
    return [
      notice(key, said || 'A background task finished', first, time),
      ...others.map((callId) => notice(`${key} ${callId}`, 'A background task finished', callId, time)),
    ]
  })
}

/** Gives the call that started a job, the first time. */
function end(jobs: Jobs, id: string | undefined): string | undefined {
  const index = jobs.findIndex((job) => job.id === id)
  if (index >= 0) return jobs.splice(index, 1)[0]?.callId
  if (id) remember(jobs, { id })
  return undefined
}

function remember(jobs: Jobs, job: Jobs[number]): void {
  if (job.id.length + (job.callId?.length ?? 0) <= 2 * MAX_ID_LENGTH) jobs.push(job)
  const ended = jobs.filter(({ callId }) => !callId)
  const dropped = ended.length > 5 ? ended[0] : jobs.length > MAX_JOBS && jobs[0]
  if (dropped) jobs.splice(jobs.indexOf(dropped), 1)
}

function notice(key: string, text: string, callId: string | undefined, time: number | undefined): Change {
  const message = only('system', { type: 'notice', kind: 'finished', text, callId })
  return { type: 'entry', key: `finished ${key}`, message: { ...message, time } }
}
