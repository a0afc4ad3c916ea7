import { randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import { hashOf } from '../../../model/hash.ts'
import type { Prompt, Reply } from '../../../model/history.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { toContentPart } from '../gemini-parts.ts'
import { createFile } from '../native-files.ts'
import { toLines } from '../records.ts'
import { shortId } from './locate.ts'
import { claimChatsFolder, geminiFolder } from './projects.ts'
import { asLog } from './pull.ts'
import { shareWithSandbox } from './sandbox.ts'
import { nativeCalls } from './write-calls.ts'

/** On resuming, Gemini takes a prompt that starts like this for a command or its own context, and drops it. */
const DROPPED = /^\s*(?:[/?]|<session_context>|<hook_context>)/
const ZERO_WIDTH_SPACE = '\u200b'
const NOT_DRAWN = ' '

export const writer: Writer = {
  write,
  putBack,
  prepare: async ({ path }, host) => shareWithSandbox(path, host),
}

async function write({ title, history, onNamed }: Draft, host: Host): Promise<string> {
  const { env, cwd } = host
  const sessionId = randomUUID()
  await onNamed?.(sessionId)
  const start = Date.now() - history.length
  const timeOf = (index: number): string => new Date(start + index).toISOString()
  const header = {
    sessionId,
    projectHash: hashOf(cwd),
    startTime: timeOf(0),
    lastUpdated: timeOf(history.length),
    kind: 'main',
    summary: title,
  }
  const messages = history.flatMap((step, index) => {
    const timestamp = timeOf(index)
    const bodies = step.role === 'user' ? [promptRecord(step)] : replyRecords(step, cwd, timestamp)
    return bodies.map((body) => ({ id: randomUUID(), timestamp, ...body }))
  })
  const name = `session-${header.startTime.slice(0, 16).replace(':', '-')}-${shortId(sessionId)}.jsonl`
  const path = join(claimChatsFolder(geminiFolder(env), cwd), name)
  createFile(path, [toLines([header, ...messages])])
  shareWithSandbox(path, host)
  return sessionId
}

function promptRecord({ parts }: Prompt): object {
  const content = parts.map(toContentPart)
  const [first, ...rest] = content
  return first?.text && DROPPED.test(first.text)
    ? { type: 'user', content: [{ text: ZERO_WIDTH_SPACE + first.text }, ...rest], displayContent: content }
    : { type: 'user', content }
}

/** Without a `displayContent`, Gemini draws "[Function Call: …]" and "[Function Response: …]" beside each call. */
function replyRecords({ text = '', calls }: Reply, cwd: string, timestamp: string): object[] {
  if (calls.length === 0) return [{ type: 'gemini', content: text }]
  const toolCalls = calls.flatMap((call) => nativeCalls(call, cwd, timestamp))
  return [
    { type: 'gemini', content: text, displayContent: text || NOT_DRAWN, toolCalls },
    { type: 'user', content: toolCalls.flatMap(({ result }) => result), displayContent: NOT_DRAWN },
  ]
}

async function putBack(copies: readonly RawCopy[], host: Host): Promise<void> {
  const chats = claimChatsFolder(geminiFolder(host.env), host.cwd)
  // Gemini expires sessions by this time as it starts, and would delete an old one again.
  const renewal = toLines([{ $set: { lastUpdated: new Date().toISOString() } }])
  // The session itself comes last, so that it is never there without its subagents.
  for (const { source, batches } of copies.toReversed()) {
    const name = basename(source.path).replace(/\.json$/, '.jsonl')
    createFile(join(chats, source.parent?.nativeId ?? '', name), [...asLog(batches()), renewal])
    if (!source.parent) shareWithSandbox(join(chats, name), host)
  }
}
