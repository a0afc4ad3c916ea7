import { createHash, randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import type { Prompt, Reply } from '../../model/history.ts'
import type { Draft, Host, RawCopy, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { toLines } from '../records.ts'
import { shortId } from './locate.ts'
import { claimChatsFolder } from './projects.ts'
import { asLog } from './pull.ts'
import { nativeCalls } from './write-calls.ts'

/** On resuming, Gemini takes a prompt that starts like this for a command or its own context, and drops it. */
const DROPPED = /^\s*(?:[/?]|<session_context>|<hook_context>)/
const ZERO_WIDTH_SPACE = '\u200b'

export const writer: Writer = {
  write,
  putBack,
  resumeArguments: (nativeId) => ['--resume', nativeId],
  startArguments: (prompt) => [`--prompt-interactive=${prompt}`],
}

async function write({ title, history }: Draft, { env, cwd }: Host): Promise<string> {
  const sessionId = randomUUID()
  const start = Date.now() - history.length
  const timeOf = (index: number): string => new Date(start + index).toISOString()
  const header = {
    sessionId,
    projectHash: createHash('sha256').update(cwd).digest('hex'),
    startTime: timeOf(0),
    lastUpdated: timeOf(history.length),
    kind: 'main',
    summary: title,
  }
  const messages = history.map((step, index) => ({
    id: randomUUID(),
    timestamp: timeOf(index),
    ...(step.role === 'user' ? promptRecord(step) : replyRecord(step, cwd, timeOf(index))),
  }))
  const name = `session-${header.startTime.slice(0, 16).replace(':', '-')}-${shortId(sessionId)}.jsonl`
  createFile(join(claimChatsFolder(env, cwd), name), [toLines([header, ...messages])])
  return sessionId
}

function promptRecord({ parts }: Prompt): object {
  const content = parts.map((part) =>
    part.type === 'text' ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } },
  )
  const [first, ...rest] = content
  return first?.text && DROPPED.test(first.text)
    ? { type: 'user', content: [{ text: ZERO_WIDTH_SPACE + first.text }, ...rest], displayContent: content }
    : { type: 'user', content }
}

function replyRecord({ text = '', calls }: Reply, cwd: string, timestamp: string): object {
  return { type: 'gemini', content: text, toolCalls: calls.flatMap((call) => nativeCalls(call, cwd, timestamp)) }
}

async function putBack(copies: readonly RawCopy[], { env, cwd }: Host): Promise<void> {
  const chats = claimChatsFolder(env, cwd)
  // Gemini expires sessions by this time as it starts, and would delete an old one again.
  const renewal = toLines([{ $set: { lastUpdated: new Date().toISOString() } }])
  // The session itself comes last, so that it is never there without its subagents.
  for (const { source, batches } of copies.toReversed()) {
    const name = basename(source.path).replace(/\.json$/, '.jsonl')
    createFile(join(chats, source.parent?.nativeId ?? '', name), [...asLog(batches()), renewal])
  }
}
