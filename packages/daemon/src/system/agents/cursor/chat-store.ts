// The command line's store of one chat.
import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { optionalText } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { Content, typedIn } from './lines.ts'
import { resultFrom, type Stored } from './results.ts'

/** The record also holds `blobEncryptionKey`, which this leaves behind. */
const Meta = z.object({
  latestRootBlobId: z.string(),
  name: optionalText,
  lastUsedModel: optionalText,
  workspacePath: optionalText,
})
const Message = z.object({ role: z.string(), content: Content })

/** Field 1 of a protobuf message, 32 bytes long. */
const ID_TAG = 0x0a20
const ID_FIELD_BYTES = 34

export function chatFacts(folder: string): Pick<Stored, 'cwd' | 'title'> {
  return settingsIn(join(folder, 'meta.json'), z.object({ cwd: optionalText, title: optionalText }))
}

export function readChat(db: Database.Database): Stored {
  const text = String(db.prepare(`SELECT value FROM meta WHERE key = '0'`).pluck().get())
  const meta = Meta.safeParse(jsonIn(text) ?? jsonIn(Buffer.from(text, 'hex').toString())).data
  if (!meta) return { calls: [] }
  const blob = db.prepare<[string], Buffer>('SELECT CAST(data AS BLOB) FROM blobs WHERE id = ?').pluck()

  const calls: Stored['calls'] = []
  const open = new Map<unknown, Stored['calls'][number]>()
  let prompt = ''
  for (const id of messageIds(blob.get(meta.latestRootBlobId))) {
    const { role, content = [] } = Message.safeParse(jsonIn(String(blob.get(id)))).data ?? {}
    if (role === 'user') prompt = typedIn(content) || prompt
    for (const { type, toolCallId, toolName, args, result, isError } of content) {
      const call = type === 'tool-call' ? { prompt, name: String(toolName), input: args } : undefined
      if (call) {
        calls.push(call)
        open.set(toolCallId, call)
      }
      const answered = type === 'tool-result' && open.get(toolCallId)
      if (answered) answered.result = resultFrom(result, isError === true)
    }
  }
  return { cwd: meta.workspacePath, title: meta.name, model: meta.lastUsedModel, calls }
}

/** The root lists the conversation first. The table also holds turns that were dropped. */
function* messageIds(root: Buffer | undefined): Generator<string> {
  for (let at = 0; root && at + ID_FIELD_BYTES <= root.length && root.readUInt16BE(at) === ID_TAG; at += ID_FIELD_BYTES)
    yield root.toString('hex', at + 2, at + ID_FIELD_BYTES)
}
