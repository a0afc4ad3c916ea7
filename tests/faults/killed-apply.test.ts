import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { killRepeatedly } from '../support/kills.ts'
import { stateOf } from '../support/rewinding.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'

const QUOTA = sliced({ slice: { kills: 2, halfway: 0 }, full: { kills: 30, halfway: 5 } })

test(`an apply that is killed ${QUOTA.kills} times can be finished by another, and then undone whole`, async () => {
  const box = sandbox()
  const { git } = box
  const write = (name: string, text: string) => put(join(box.project, name), text)
  const tree = () => ({ ...stateOf(box.project), branches: git('branch', '-v') })
  box.program('claude')
  write('app.ts', 'first')
  git('add', '.')
  git('commit', '-m', 'Start')
  const before = tree()

  git('switch', '-c', 'topic')
  for (const name of times(60, String)) write(`committed/${name}`, name)
  git('add', '.')
  git('commit', '-m', 'More')
  write('app.ts', 'staged')
  git('add', '.')
  write('app.ts', 'unstaged')
  write('draft.md', 'untracked')
  const after = tree()
  claudeTranscript(box.home, box.project, { at: () => Date.now() - 86_400_000 }).turn('Hello', 'Hi')
  await box.json(['checkpoint'])
  await box.json(['daemon', 'stop'])
  git('stash', '--include-untracked')
  git('switch', 'main')
  git('branch', '-D', 'topic')

  const request = { cwd: box.project, agent: 'claude', apply: true }
  await killRepeatedly(box, QUOTA, {
    prepare: (daemon) => daemon.sync(),
    job: (daemon) => daemon.call('restore', request),
    isHalfway: () => ![before, after].some((state) => isDeepStrictEqual(tree(), state)),
    async verify(daemon) {
      const { applied } = await daemon.call('restore', request)
      expect(tree()).toEqual(after)
      const [{ id: newest }] = await daemon.call(`log?cwd=${box.project}&limit=1`)
      await daemon.call('rewind', { checkpoint: applied.undoCheckpoint ?? newest })
      expect(tree()).toEqual(before)
    },
  })
})
