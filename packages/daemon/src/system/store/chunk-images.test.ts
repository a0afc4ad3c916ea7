import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { garble, noise, pagesOf } from '../../../../../tests/support/damage.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { recover } from '../../features/recovery/recover.ts'
import { partsOf } from '../../model/message.ts'
import { claudeCode } from '../agents/claude-code/index.ts'
import { createExclusion } from '../exclusion.ts'
import { rawLines } from './chunks.ts'
import { deleteSession } from './forgotten.ts'
import { recoveriesIn } from './recovery-reports.ts'
import { collectUnused } from './unused.ts'

const images = [13_000, 300_000].map((size) => `iVBORw0KGgoA${noise(size, size).toString('base64')}`)
const blocks = images.map((data) => ({ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }))

async function twoSessions() {
  const HOME = scratchFolder()
  const { db, saveAll } = memoryStore()
  const transcripts = ['one', 'two'].map((id) => claudeTranscript(HOME, '/app', { id }))
  for (const transcript of [...transcripts, ...transcripts]) transcript.prompt(blocks)
  return { db, transcripts, saved: await saveAll(claudeCode, { HOME }) }
}

test('a repeated image is stored once, comes back in messages and raw records, and goes with its last session', async () => {
  const { db, transcripts, saved } = await twoSessions()
  const stored = () => db.get('SELECT (SELECT total(size) FROM blobs) + total(size) AS bytes FROM chunks').bytes
  expect(stored()).toBeLessThan(images.join('').length + 5000)

  for (const { session, messages } of saved) {
    expect(partsOf(messages, 'image').map(({ data }) => data)).toEqual([...images, ...images])
    const { path } = transcripts.find(({ id }) => id === session.nativeId)
    expect(Buffer.concat([...rawLines(db, session.id, 1)]).equals(readFileSync(path))).toBe(true)
    deleteSession(db, session)
    await collectUnused(db)
  }
  expect(stored()).toBe(0)
})

test.each(['blobs', 'chunk_images'])(
  'sessions whose images went with a damaged %s are called incomplete',
  async (table) => {
    const { db, transcripts, saved } = await twoSessions()
    for (const { path } of transcripts) rmSync(path)
    const env = { HOME: scratchFolder() }
    const home = locateHome(env)
    mkdirSync(home.root)
    await db.connection.backup(home.database)
    garble(home.database, pagesOf(home.database, table))
    await recover({ home, env, log: pino({ enabled: false }), exclusion: createExclusion(() => [], env) })
    expect(recoveriesIn(home)[0].incomplete.sort()).toEqual(saved.map(({ session }) => session.id).sort())
  },
)
