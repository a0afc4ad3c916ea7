import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { killRepeatedly, LONG_KILLS } from '../support/kills.ts'
import { stateOf } from '../support/rewinding.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const QUOTA = sliced({ slice: { kills: 6, halfway: 2 }, full: { kills: LONG_KILLS.rewind, halfway: 10 } })

test(`a rewind that is killed ${QUOTA.kills} times has changed nothing, or can be both undone and finished`, async () => {
  const box = sandbox()
  const names = times(8, (index) => `src/${index}.txt`)
  const at = (name) => join(box.project, name)
  const write = (name, text) => put(at(name), text)
  const { git } = box
  for (const name of names) write(name, name)
  git('add', '.')
  git('commit', '-m', 'Start')
  claudeTranscript(box.home, box.project, { at: () => Date.now() - 86_400_000 }).turn('Hello', 'Hi')

  for (const name of names.slice(0, 4)) write(name, 'then')
  write('shape', 'a file')
  write('old/notes.txt', 'untracked then')
  git('add', names[0])
  const then = stateOf(box.project)
  const { id: checkpoint } = await box.json(['checkpoint'])
  await box.json(['daemon', 'stop'])

  /** Work that exists nowhere else, and differs in each round. */
  function work(round) {
    for (const name of ['shape', 'old', names[1]]) rmSync(at(name), { recursive: true })
    for (const index of times(30, String)) write(`new/${index}.txt`, `untracked ${round}`)
    write('shape/inner.txt', 'a folder')
    symlinkSync(names[2], at('link'))
    chmodSync(at(names[7]), 0o755)
    for (const name of names.slice(2)) write(name, `staged ${round}`)
    git('add', 'src')
    for (const name of names.slice(4)) write(name, `unstaged ${round}`)
    return stateOf(box.project)
  }

  let [round, now] = [0, then]
  const isAt = (state) => isDeepStrictEqual(stateOf(box.project), state)
  const rewind = (daemon, to, more) => daemon.call('rewind', { checkpoint: to, ...more })

  await killRepeatedly(box, QUOTA, {
    async prepare(daemon) {
      await daemon.sync()
      now = work(++round)
    },
    job: (daemon) => rewind(daemon, checkpoint),
    isHalfway: () => !isAt(now) && !isAt(then),
    async verify(daemon) {
      const [{ id: newest }] = await daemon.call(`log?cwd=${box.project}&limit=1`)
      const wasTouched = !isAt(now)
      // Finishing first is the harder order: the second attempt saves a tree that is half of each.
      if (round % 2 === 0) {
        await rewind(daemon, checkpoint)
        expect(stateOf(box.project)).toEqual(then)
        if (!wasTouched) return
      }
      if (wasTouched) await rewind(daemon, newest)
      expect(stateOf(box.project)).toEqual(now)

      expect((await rewind(daemon, checkpoint)).changes).not.toEqual([])
      expect(stateOf(box.project)).toEqual(then)
      expect(existsSync(at('.git/index.lock'))).toBe(false)
    },
  })
})
