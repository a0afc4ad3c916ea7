import { randomUUID } from 'node:crypto'
import { basename, dirname } from 'node:path'
import { stringify } from 'yaml'
import { z } from 'zod'
import type { AnsweredCall, Step } from '../../../model/history.ts'
import { type Image, partsOf, textOf } from '../../../model/message.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { parseRecords, toLines } from '../records.ts'
import { linesWith } from './contents.ts'
import { transcriptOf } from './locate.ts'
import { asWritten } from './pull.ts'
import { Envelope } from './schema.ts'
import { NAMED, Naming, workspaceFile } from './workspace.ts'
import { type NativeCall, nativeCalls } from './write-calls.ts'

/** The release whose events these are. */
const COPILOT_VERSION = '1.0.102'

const Named = z.object({ type: z.literal(NAMED), data: Naming })

interface Body {
  type: string
  data: object
}

export const writer: Writer = { write, refusesOriginal, putBack }

/** One event that does not fit Copilot's schema makes it refuse the whole session. */
async function write({ title, branch, history, onNamed }: Draft, { env, cwd }: Host): Promise<string> {
  const sessionId = randomUUID()
  await onNamed?.(sessionId)
  const bodies = history.flatMap(bodiesOf)
  const start = Date.now() - bodies.length - 1
  const startTime = new Date(start).toISOString()
  // With a `selectedModel`, Copilot would ask for that one in place of the user's.
  const data = {
    sessionId,
    version: 1,
    producer: 'handshake',
    copilotVersion: COPILOT_VERSION,
    startTime,
    context: { cwd, branch },
  }
  let previous: string | null = null
  const events = [{ type: 'session.start', data }, ...bodies].map((body, index) => {
    const parentId = previous
    previous = randomUUID()
    return { ...body, id: previous, timestamp: new Date(start + index).toISOString(), parentId }
  })
  const path = transcriptOf(env, sessionId)
  createFile(path, [toLines(events)])
  describe(path, { cwd, branch, name: title })
  return sessionId
}

function bodiesOf(step: Step): Body[] {
  if (step.role === 'user') {
    const attachments = partsOf([step], 'image').map((image) => inline('blob', image))
    return [{ type: 'user.message', data: { content: textOf(step), attachments } }]
  }
  const calls = step.calls.flatMap(nativeCalls)
  const toolRequests = calls.map(({ id, name, input }) => ({ toolCallId: id, name, arguments: input }))
  const data = { messageId: randomUUID(), content: step.text ?? '', toolRequests }
  return [{ type: 'assistant.message', data }, ...calls.flatMap(execution), ...showing(step.calls)]
}

/** Copilot may send a provider no image that is in a result, so they follow in a message that is not the user's. */
function showing(calls: readonly AnsweredCall[]): Body[] {
  const attachments = calls.flatMap(({ images }) => images.map((image) => inline('blob', image)))
  const data = { content: 'The images in the results above.', source: 'system', attachments }
  return attachments.length > 0 ? [{ type: 'user.message', data }] : []
}

function execution({ id: toolCallId, name, input, output, isError, images, diff }: NativeCall): Body[] {
  const outcome = isError
    ? { error: { message: output } }
    : { result: { content: output, detailedContent: diff, contents: images.map((image) => inline('image', image)) } }
  return [
    { type: 'tool.execution_start', data: { toolCallId, toolName: name, arguments: input } },
    { type: 'tool.execution_complete', data: { toolCallId, success: !isError, ...outcome } },
  ]
}

function inline(type: 'blob' | 'image', { data, mediaType }: Image): object {
  return { type, data, mimeType: mediaType }
}

/** Copilot drops any other line that is damaged, and goes on. */
async function refusesOriginal({ batches }: RawCopy): Promise<string | undefined> {
  const [opening = Buffer.alloc(0)] = batches()
  const [first] = parseRecords(opening)
  return Envelope.safeParse(first).data?.type === 'session.start'
    ? undefined
    : 'The first line of this event log is lost, and Copilot CLI would refuse the session.'
}

/** The subagents' events are among the session's own. */
async function putBack([copy]: readonly RawCopy[], { env, cwd }: Host): Promise<void> {
  if (!copy) return
  const path = transcriptOf(env, copy.source.nativeId)
  let naming: Naming | undefined
  function* events(batches: Iterable<Buffer>): Generator<Buffer> {
    for (const batch of batches) {
      for (const { line } of linesWith(batch, NAMED))
        naming = Named.safeParse([...parseRecords(line)][0]).data?.data ?? naming
      yield asWritten(batch)
    }
  }
  createFile(path, events(copy.batches()))
  describe(path, { cwd, ...naming })
}

/** For the picker and `--continue`. The transcript comes first, since it is a session by itself. */
function describe(transcript: string, fields: Naming & { cwd: string; branch?: string }): void {
  const now = new Date().toISOString()
  const workspace = {
    id: basename(dirname(transcript)),
    user_named: false,
    ...fields,
    created_at: now,
    updated_at: now,
  }
  createFile(workspaceFile(transcript), [Buffer.from(stringify(workspace, { lineWidth: 0 }))])
}
