import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { digest, inspectStore } from '../support/inspection.ts'
import { killRepeatedly, LONG_KILLS } from '../support/kills.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { AGENTS, saidBy, talkers } from '../support/talkers.ts'

const QUOTA = sliced({ slice: { kills: 6, halfway: 3 }, full: { kills: LONG_KILLS.save, halfway: 20 } })

test(`live saves that are killed ${QUOTA.kills} times keep every turn, once, with its files`, async () => {
  const box = sandbox()
  const crowd = AGENTS.map(talkers(box))
  const isSaved = ({ sessions }, { id, said }) => saidBy(sessions)[id]?.length === said.length
  let turn = 0

  await killRepeatedly(box, QUOTA, {
    async prepare(daemon) {
      await daemon.sync()
      put(join(box.project, `${++turn}.txt`), `work of turn ${turn}`)
    },
    async job(daemon) {
      for (const talker of crowd) {
        talker.prompt(`ask ${talker.agent} ${turn}`)
        talker.reply(`answer ${talker.agent} ${turn}`)
      }
      for (const { agent, hooks } of crowd) await daemon.hook(agent, hooks.response)
      await daemon.sync()
    },
    isHalfway: (left) => crowd.some((talker) => isSaved(left, talker)) && !left.sessions.every(hasItsCheckpoint),
    async verify(daemon) {
      await daemon.sync()
      const { sessions } = inspectStore(box)
      expect(saidBy(sessions)).toEqual(saidBy(crowd))
      for (const { agent, path } of crowd.filter(({ agent }) => ['claude-code', 'codex', 'pi'].includes(agent))) {
        expect(sessions.find((each) => each.agent === agent).records).toBe(digest(readFileSync(path)))
      }
      for (const { said, checkpoints } of sessions) {
        const replies = said.filter((words) => words.startsWith('answer'))
        // A save that falls between a prompt and its reply rightly adds one of the other kind.
        const responses = checkpoints.filter(({ kind }) => kind === 'response')
        expect(responses.map(({ after, files }) => [after, files.length])).toEqual(
          replies.map((reply, index) => [reply, index + 1]),
        )
      }
    },
  })

  function hasItsCheckpoint({ agent, checkpoints }) {
    return checkpoints.at(-1)?.after === `answer ${agent} ${turn}`
  }
})
