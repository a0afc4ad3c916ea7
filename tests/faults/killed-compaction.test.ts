import { readFileSync, rmSync } from 'node:fs'
import Sqlite from 'better-sqlite3'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { inspectStore } from '../support/inspection.ts'
import { killRepeatedly } from '../support/kills.ts'
import { ownDaemon } from '../support/own-daemon.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const QUOTA = sliced({ slice: { kills: 3, halfway: 2 }, full: { kills: 40, halfway: 15 } })
const LAST_WEEK = Date.now() - 7 * 86_400_000
const SESSIONS = 12

test(`a compaction that is killed ${QUOTA.kills} times loses nothing, and is finished by the next`, async () => {
  const box = sandbox()
  const { root, database } = locateHome(box.env)
  const transcripts = times(SESSIONS, () => claudeTranscript(box.home, box.project, { at: () => LAST_WEEK }))
  for (const transcript of transcripts) {
    for (const turn of times(3, String)) {
      transcript.prompt(`read ${turn}`)
      transcript.tool('Bash', { command: `cat ${turn}.log` }, `line of ${turn}\n`.repeat(30_000))
      transcript.reply(`done ${turn}`)
    }
  }
  const importer = ownDaemon(box)
  await importer.sync()
  await importer.end('SIGTERM')
  // So that nothing lost can be saved again.
  for (const { path } of transcripts) rmSync(path)
  const [file, before] = [readFileSync(database), inspectStore(box)]

  function countPacked() {
    const db = new Sqlite(database, { readonly: true })
    const count = db.prepare('SELECT count(DISTINCT session) FROM packs').pluck().get()
    db.close()
    return count
  }

  await killRepeatedly(box, QUOTA, {
    async prepare(daemon) {
      await daemon.end()
      rmSync(root, { recursive: true, force: true })
      put(database, file)
    },
    job: (daemon) => daemon.call('prune-storage', {}),
    isHalfway(left) {
      expect(left).toEqual(before)
      return countPacked() > 0 && countPacked() < SESSIONS
    },
    async verify(daemon) {
      await daemon.call('prune-storage', {})
      expect([inspectStore(box), countPacked()]).toEqual([before, SESSIONS])
    },
  })
})
