// Cursor cannot run without a login, so these files are made up in the shapes that its documents and users report.
import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { hashOf } from '../../packages/daemon/src/model/hash.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { uuid } from './ids.ts'
import { put } from './scratch.ts'

export const ADDRESS = 'dana.whitlock@example.org'
export const BLOB_KEY = 'b10bc0de5ec2e7aa41d9f3c6b10bc0de5ec2e7aa'
export const LIMIT = "You've hit your usage limit. Get Cursor Pro for more Agent usage."

type Call = [name: string, input: object, result?: unknown]

function database(path: string, schema: string) {
  mkdirSync(dirname(path), { recursive: true })
  return new Database(path).exec(schema)
}

export function cursorChat(home: string, cwd: string, id = uuid()) {
  const folder = join(home, '.cursor/projects', cwd.slice(1).replace(/[^a-z\d]/gi, '-'), 'agent-transcripts')
  const path = join(folder, id, `${id}.jsonl`)
  const store = join(home, '.cursor/chats/0123abcd', id, 'store.db')
  const lines: object[] = []
  const stored: object[] = []
  const write = (...end: object[]) => void put(path, toLines([...lines, ...end]))

  return {
    id,
    folder,
    path,
    store,
    lines,
    prompt(words: string) {
      const text = `<timestamp>Monday, Aug 24, 2026, 3:01 PM (UTC-5)</timestamp>\n<user_query>\n${words}\n</user_query>`
      lines.push({ role: 'user', message: { content: [{ type: 'text', text }] } })
      stored.push({ role: 'user', content: [{ type: 'text', text }] })
      write()
    },
    reply(words: string, ...calls: Call[]) {
      const uses = calls.map(([name, input]) => ({ type: 'tool_use', name, input }))
      lines.push({
        role: 'assistant',
        message: { content: [{ type: 'text', text: `${words}\n\n[REDACTED]` }, ...uses] },
      })
      for (const [toolName, args, result] of calls) {
        const toolCallId = `call_${stored.length}\nfc_1`
        stored.push({ role: 'assistant', content: [{ type: 'tool-call', toolCallId, toolName, args }] })
        if (result) stored.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, result }] })
      }
      write()
    },
    /** The next line takes this one's place. */
    end: (error?: string) => write({ type: 'turn_ended', status: error ? 'error' : 'success', error }),
    /** Writes the command line's store, with its messages from the nth on. */
    keep(facts = {}, from = 0) {
      const db = database(
        store,
        `PRAGMA journal_mode = WAL; CREATE TABLE IF NOT EXISTS blobs (id TEXT PRIMARY KEY, data BLOB);
         CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value TEXT)`,
      )
      const add = (data: Buffer) => {
        db.prepare('INSERT OR IGNORE INTO blobs VALUES (?, ?)').run(hashOf(data), data)
        return hashOf(data)
      }
      const messages = [{ role: 'user', content: `<user_info>${ADDRESS}</user_info>` }, ...stored]
      const ids = messages.map((message) => add(Buffer.from(JSON.stringify(message)))).slice(from)
      const latestRootBlobId = add(Buffer.from(`${ids.map((each) => `0a20${each}`).join('')}1801`, 'hex'))
      const meta = { latestRootBlobId, name: 'New Agent', lastUsedModel: 'composer-2', blobEncryptionKey: BLOB_KEY }
      db.prepare(`REPLACE INTO meta VALUES ('0', ?)`).run(Buffer.from(JSON.stringify(meta)).toString('hex'))
      db.close()
      put(join(dirname(store), 'meta.json'), JSON.stringify(facts))
    },
    /** Writes the editor's store, where the tools have other names. */
    keepInEditor(header: object, ...calls: Call[]) {
      const db = database(
        join(home, '.config/Cursor/User/globalStorage/state.vscdb'),
        `CREATE TABLE ItemTable (key, value); CREATE TABLE cursorDiskKV (key UNIQUE, value);
         CREATE TABLE composerHeaders (composerId, value)`,
      )
      const set = (key: string, value: object) =>
        db.prepare('INSERT INTO cursorDiskKV VALUES (?, ?)').run(key, JSON.stringify(value))
      db.prepare('INSERT INTO ItemTable VALUES (?, ?)').run('cursorAuth/cachedEmail', ADDRESS)
      db.prepare('INSERT INTO composerHeaders VALUES (?, ?)').run(id, JSON.stringify(header))
      const fullConversationHeadersOnly = calls.map(([name, params, result], index) => {
        const toolFormerData = { name, params: JSON.stringify(params), status: 'completed', result }
        set(`bubbleId:${id}:${index}`, { type: 2, toolFormerData })
        return { bubbleId: String(index) }
      })
      set(`composerData:${id}`, { fullConversationHeadersOnly, blobEncryptionKey: BLOB_KEY })
      db.close()
    },
    hook: (hook_event_name: string) =>
      JSON.stringify({
        conversation_id: id,
        session_id: id,
        hook_event_name,
        cursor_version: '2026.10.01',
        workspace_roots: [cwd],
        user_email: ADDRESS,
        transcript_path: null,
      }),
  }
}
