import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { createHome, locateHome } from '../../packages/core/src/home.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { inspectStore } from '../support/inspection.ts'
import { killRepeatedly, LONG_KILLS } from '../support/kills.ts'
import { sandbox } from '../support/sandbox.ts'
import { sliced } from '../support/slice.ts'
import { AGENTS, saidBy, talkers } from '../support/talkers.ts'

const QUOTA = sliced({ slice: { kills: 6, halfway: 3 }, full: { kills: LONG_KILLS.import, halfway: 15 } })
const LAST_WEEK = Date.now() - 7 * 86_400_000
const countMessages = ({ sessions }) => sessions.reduce((sum, { messageCount }) => sum + messageCount, 0)

test(`a first import that is killed ${QUOTA.kills} times ends each time as an undisturbed one does`, async () => {
  const box = sandbox()
  const begin = talkers(box, () => LAST_WEEK)
  const history = [...AGENTS, ...AGENTS].map(begin)
  for (const [index, talker] of history.entries()) {
    for (const turn of times(3, String)) {
      talker.prompt(`ask ${index} ${turn}`)
      talker.reply(`answer ${index} ${turn}`)
    }
  }
  // Long enough to take several transactions.
  const long = claudeTranscript(box.home, box.project, { at: () => LAST_WEEK })
  for (const turn of times(12, String)) {
    long.prompt(`read ${turn}`)
    long.tool('Bash', { command: `cat ${turn}.log` }, `line of ${turn}\n`.repeat(30_000))
    long.reply(`done ${turn}`)
  }

  let undisturbed = null
  await killRepeatedly(box, QUOTA, {
    async prepare(daemon) {
      await daemon.end()
      rmSync(join(box.home, '.handshake'), { recursive: true, force: true })
      // Migrations have a test of their own.
      createHome(locateHome(box.env))
      openDatabase(locateHome(box.env).database).connection.close()
    },
    job: (daemon) => daemon.sync(),
    isHalfway: (left) => countMessages(left) > 0 && countMessages(left) < countMessages(undisturbed),
    async verify(daemon) {
      await daemon.sync()
      const stored = inspectStore(box)
      undisturbed ??= stored
      expect(stored).toEqual(undisturbed)
    },
  })
  expect(saidBy(undisturbed.sessions)).toMatchObject(saidBy(history))
})
