import { randomUUID } from 'node:crypto'
import { basename, dirname, join, relative } from 'node:path'
import type { Step } from '../../../model/history.ts'
import type { Image, Text } from '../../../model/message.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { chained } from '../record-chain.ts'
import { toLines } from '../records.ts'
import { metaFileOf } from '../subagent-files.ts'
import { confirmSession } from './confirm.ts'
import { projectFolder } from './locate.ts'
import { type NativeCall, nativeCalls } from './write-calls.ts'

export const writer: Writer = {
  write,
  putBack,
}

async function write({ title, branch, history, onNamed }: Draft, host: Host): Promise<string> {
  const { env, cwd } = host
  const sessionId = randomUUID()
  await onNamed?.(sessionId)
  const bodies = history.flatMap((step) => recordsOf(step, cwd)).map((body) => ({ isSidechain: false, ...body }))
  const chain = chained(bodies).map((record) => ({
    ...record,
    userType: 'external',
    // The picker hides sessions that the SDK or `claude -p` started.
    entrypoint: 'cli',
    cwd,
    sessionId,
    gitBranch: branch,
  }))
  const records = [...chain, { type: 'custom-title', customTitle: title, sessionId }]
  createFile(join(projectFolder(env, cwd), `${sessionId}.jsonl`), [toLines(records)])
  await confirmSession(sessionId, host)
  return sessionId
}

function recordsOf(step: Step, cwd: string): object[] {
  if (step.role === 'user') return [{ type: 'user', message: { role: 'user', content: step.parts.map(toBlock) } }]

  const calls = step.calls.flatMap((call) => nativeCalls(call, cwd))
  // No `model`: an interactive resume would adopt it in place of the user's own.
  const message = {
    id: `msg_${randomUUID().replaceAll('-', '')}`,
    type: 'message',
    role: 'assistant',
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: 0, output_tokens: 0 },
  }
  const blocks = [
    ...(step.text ? [{ type: 'text', text: step.text }] : []),
    ...calls.map(({ id, name, input }) => ({ type: 'tool_use', id, name, input })),
  ]
  return [
    ...blocks.map((block) => ({ type: 'assistant', message: { ...message, content: [block] } })),
    ...calls.map(resultRecord),
  ]
}

function resultRecord({ id, output, images, isError, display }: NativeCall): object {
  const content = images.length > 0 ? [{ type: 'text', text: output }, ...images.map(toBlock)] : output
  const result = { type: 'tool_result', tool_use_id: id, content, is_error: isError }
  return { type: 'user', message: { role: 'user', content: [result] }, toolUseResult: display }
}

function toBlock(part: Text | Image): object {
  return part.type === 'text'
    ? part
    : { type: 'image', source: { type: 'base64', media_type: part.mediaType, data: part.data } }
}

async function putBack(copies: readonly RawCopy[], host: Host): Promise<void> {
  const folder = projectFolder(host.env, host.cwd)
  // The session itself comes last, so that it is never there without its parts.
  for (const copy of copies.toReversed()) {
    const { path, sideFolder = path, parent } = copy.source
    const target = join(folder, relative(dirname(sideFolder), path))
    for (const { name, content } of copy.files()) createFile(join(folder, basename(sideFolder), name), [content])
    if (parent?.callId)
      createFile(metaFileOf(target), [toLines([{ agentType: 'general-purpose', toolUseId: parent.callId }])])
    createFile(target, copy.batches())
    if (copy === copies[0]) await confirmSession(copy.source.nativeId, host)
  }
}
