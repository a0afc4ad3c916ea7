import { join } from 'node:path'
import { Readable } from 'node:stream'
import { createHome, locateHome } from '../../packages/core/src/home.ts'
import { applyExport } from '../../packages/daemon/src/features/transfer/apply.ts'
import { sealed } from '../../packages/daemon/src/features/transfer/seal.ts'
import { exportOf } from '../../packages/daemon/src/features/transfer/session-export.ts'
import { createRecorder } from '../../packages/daemon/src/history/checkpoints/recorder.ts'
import { searchHistory } from '../../packages/daemon/src/history/search/search.ts'
import { conversationOf } from '../../packages/daemon/src/history/sessions/lineage.ts'
import { defaultLimits } from '../../packages/daemon/src/model/config/snapshot-limits.ts'
import { claudeCode } from '../../packages/daemon/src/system/agents/claude-code/index.ts'
import { sessionById } from '../../packages/daemon/src/system/store/sessions.ts'
import { claudeTranscript, wordsOf } from './claude-transcript.ts'
import { memoryStore } from './saved.ts'
import { cleanEnvironment, scratchFolder } from './scratch.ts'

export async function bytesOf(lines: AsyncIterable<Buffer>) {
  return Buffer.concat(await Readable.from(lines).toArray())
}

export function recordsOf(bytes: Buffer) {
  return `${bytes}`
    .split('\n')
    .slice(1, -2)
    .map((line) => JSON.parse(line))
}

/** An export with its records changed, under a checksum that fits them. */
export function forged(bytes: Buffer, change: (records: ReturnType<typeof recordsOf>) => void) {
  const records = recordsOf(bytes)
  change(records)
  return bytesOf(sealed([records]))
}

/** One home, with its store in memory, that packs and applies exports. */
export function machine() {
  const folder = scratchFolder()
  const env = cleanEnvironment(folder)
  const home = locateHome(env)
  createHome(home)
  const { db, saveAll } = memoryStore()
  const log = console
  const recorder = createRecorder({ db, env, log, limits: () => defaultLimits })
  const config = () => ({ context: { default_role: 'default' } })
  const app = { db, env, home, log, recorder, config, exclusion: { isEmpty: () => true, covers: () => false } }
  let clock = Date.now() - 60_000
  const save = async () => (await saveAll(claudeCode, { HOME: folder })).map(({ session }) => session)

  function conversation({ id }: { id: string }) {
    const { messages, unabridge } = conversationOf(db, sessionById(db, id))
    return messages.map(unabridge)
  }

  return {
    app,
    db,
    folder,
    save,
    saveAll,
    conversation,
    words: (session: { id: string }) => wordsOf(conversation(session)),
    found: (query: string) => searchHistory(db, query, { limit: 20 }).length,
    transcript: (options = {}, cwd = join(folder, 'app')) =>
      claudeTranscript(folder, cwd, { at: () => (clock += 10), ...options }),
    async pack({ id }: { id: string }, options = {}) {
      await save()
      const { lines, mark, report } = await exportOf(app, sessionById(db, id), { redact: true, ...options })
      return { bytes: await bytesOf(lines), mark: JSON.parse(JSON.stringify(mark)), report }
    },
    apply: ({ bytes }: { bytes: Buffer }, limits?: object) => applyExport(app, Readable.from([bytes]), limits),
    /** Every row that an export can touch. */
    rows: () =>
      ['sessions', 'messages', 'entries', 'chunks', 'checkpoints', 'snapshots', 'blobs', 'origins'].map((table) =>
        db.all(`SELECT * FROM ${table}`),
      ),
  }
}
