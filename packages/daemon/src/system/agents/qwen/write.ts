import { randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import type { Step } from '../../../model/history.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { toContentPart } from '../gemini-parts.ts'
import { nativeTool } from '../gemini-tools.ts'
import { createFile } from '../native-files.ts'
import { chained } from '../record-chain.ts'
import { parseRecords, toLines } from '../records.ts'
import { lastSet } from '../settings-file.ts'
import { splitCall } from '../split-call.ts'
import { metaFileOf } from '../subagent-files.ts'
import { EDIT_TOOL } from './actions.ts'
import { outputsBeside, projectFolder, projectsFolder } from './folders.ts'
import { Link } from './schema.ts'
import { settingsAt } from './settings.ts'

export const writer: Writer = { write, obstacle, refusesOriginal, putBack }

async function write({ title, branch, history, onNamed }: Draft, { env, cwd }: Host): Promise<string> {
  const sessionId = randomUUID()
  await onNamed?.(sessionId)
  const naming = {
    type: 'system',
    subtype: 'custom_title',
    systemPayload: { customTitle: title, titleSource: 'manual' },
  }
  const bodies = [...history.flatMap((step) => recordsOf(step, cwd)), naming]
  const records = chained(bodies).map((record) => ({ ...record, sessionId, cwd, gitBranch: branch }))
  createFile(join(projectFolder(env, cwd), 'chats', `${sessionId}.jsonl`), [toLines(records)])
  return sessionId
}

function recordsOf(step: Step, cwd: string): object[] {
  if (step.role === 'user') return [{ type: 'user', message: { role: 'user', parts: step.parts.map(toContentPart) } }]

  const calls = step.calls.flatMap((call) =>
    splitCall(call).map(({ id, action }) => ({ ...call, id, ...nativeTool(call, action, cwd, EDIT_TOOL) })),
  )
  const parts = [
    ...(step.text ? [{ text: step.text }] : []),
    ...calls.map(({ id, name, args }) => ({ functionCall: { id, name, args } })),
  ]
  const results = calls.map(({ id, name, output, isError, images, resultDisplay = output }) => {
    const response = isError ? { error: output } : { output }
    const functionResponse = { id, name, response, parts: images.length > 0 ? images.map(toContentPart) : undefined }
    return {
      type: 'tool_result',
      message: { role: 'user', parts: [{ functionResponse }] },
      toolCallResult: {
        callId: id,
        status: isError ? 'error' : 'success',
        resultDisplay: isError ? output : resultDisplay,
      },
    }
  })
  return [{ type: 'assistant', message: { role: 'model', parts } }, ...results]
}

async function obstacle(host: Host): Promise<string | undefined> {
  const isMoved = lastSet(settingsAt(host), ({ advanced }) => advanced?.runtimeOutputDir) && !host.env.QWEN_RUNTIME_DIR
  return isMoved
    ? 'Qwen Code keeps its sessions in `advanced.runtimeOutputDir`. Set QWEN_RUNTIME_DIR to that folder for a native restore.'
    : undefined
}

async function refusesOriginal({ source, batches }: RawCopy, { cwd }: Host): Promise<string | undefined> {
  if (source.path.endsWith(`/archive/${basename(source.path)}`)) return 'Qwen Code does not resume an archived session.'
  const rooted = new Set<string>()
  let began: string | undefined
  let isWhole = true
  for (const batch of batches()) {
    for (const record of parseRecords(batch)) {
      const link = Link.safeParse(record).data
      if (!link) continue
      began ??= link.cwd
      isWhole = !link.parentUuid || rooted.has(link.parentUuid)
      if (isWhole) rooted.add(link.uuid)
    }
  }
  if (began !== cwd) return 'Qwen Code resumes a session only in the directory in which it began.'
  return isWhole ? undefined : 'A line of this transcript is lost, and Qwen Code would drop everything before it.'
}

async function putBack(copies: readonly RawCopy[], { env, cwd }: Host): Promise<void> {
  // The session itself comes last, so that it is never there without its parts.
  for (const copy of copies.toReversed()) {
    const { nativeId, parent } = copy.source
    const path = join(projectFolder(env, cwd), parent ? 'subagents' : 'chats', `${nativeId}.jsonl`)
    for (const { name, content } of copy.files()) createFile(join(outputsBeside(projectsFolder(env)), name), [content])
    if (parent?.callId) createFile(metaFileOf(path), [toLines([{ toolUseId: parent.callId }])])
    createFile(path, copy.batches())
  }
}
