import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { inspectStore } from '../support/inspection.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { AGENTS, saidBy, talkers } from '../support/talkers.ts'

const TURNS = 3

test('twenty agents that write at once in one repository are each saved whole and once, with their files', async () => {
  const box = sandbox()
  await box.json(['sync'])
  const crowd = times(20, (index) => AGENTS[index % AGENTS.length]).map(talkers(box))
  await Promise.all(
    crowd.map(async ({ agent, id, prompt, reply, hooks }) => {
      for (const turn of times(TURNS, String)) {
        prompt(`write ${id}.${turn}`)
        put(join(box.project, `${id}.${turn}`), 'work')
        reply(`${id}.${turn}`)
        await box.run(['hook', agent, hooks.response.eventInCommand ?? ''], { input: JSON.stringify(hooks.response) })
        // The time that a user takes to read: replies that are saved together share one checkpoint.
        await eventually(async () => {
          const log = await (await box.http(`/api/v1/log?session=${id}&limit=1`)).json()
          expect(log).toMatchObject([{ kind: 'response', prompt: `write ${id}.${turn}` }])
        }, 120_000)
      }
    }),
  )

  await box.json(['sync'])
  const { sessions } = inspectStore(box)
  expect(saidBy(sessions)).toEqual(saidBy(crowd))
  for (const { nativeId, checkpoints } of sessions) {
    expect(checkpoints.filter(({ kind }) => kind === 'response')).toMatchObject(
      times(TURNS, (turn) => `${nativeId}.${turn}`).map((file) => ({
        after: file,
        files: expect.arrayContaining([file]),
      })),
    )
  }
})
