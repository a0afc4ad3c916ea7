import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { isAlive } from '../../packages/core/src/daemon-process.ts'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

/** A daemon whose next `git status` hangs, and does `onTerm` when it is asked to end. */
async function hangingGit(onTerm: string) {
  const box = sandbox()
  const [hang, pidFile, terminated] = ['hang', 'pid', 'terminated'].map((name) => join(box.home, name))
  put(hang, '')
  box.program(
    'git',
    `#!/bin/sh
case " $* " in *" status "*)
  if rm '${hang}' 2>/dev/null; then
    exec >/dev/null 2>&1
    trap "touch '${terminated}'; ${onTerm}" TERM
    echo $$ > '${pidFile}'
    while :; do sleep 0.1; done
  fi
esac
exec '${findExecutable('git', process.env)}' "$@"
`,
  )
  await box.json(['sync'])
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('ask 1', 'answer 1')
  const pid = await eventually(() => Number(/^\d+\n/.exec(readFileSync(pidFile, 'utf8'))[0]))
  onTestFinished(() => endProcess(pid))
  return { box, transcript, pid, terminated }
}

test('while git hangs the conversation is saved, and git is asked to end before it is killed and reaped', async () => {
  const { box, transcript, pid, terminated } = await hangingGit(':')
  transcript.turn('ask 2', 'answer 2')
  await eventually(async () => expect(await box.json(['list'])).toMatchObject([{ messageCount: 4 }]))
  expect(isAlive(pid)).toBe(true)

  await box.json(['sync'])
  // A zombie would still count as alive.
  expect([existsSync(terminated), isAlive(pid)]).toEqual([true, false])
  expect(wordsOf((await box.json(['show', transcript.id])).messages)).toEqual([
    'ask 1',
    'answer 1',
    'ask 2',
    'answer 2',
  ])
  expect(await box.json(['log', transcript.id])).toMatchObject([
    { problem: null },
    { problem: expect.stringContaining('git status did not finish') },
  ])
})

test('a daemon that is stopped does not leave a hanging git behind', async () => {
  const { box, terminated } = await hangingGit('exit')
  await box.json(['daemon', 'stop'])
  await eventually(() => expect(existsSync(terminated)).toBe(true))
})
