import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { ancestry } from '../../packages/core/src/processes.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

/** A home with one session, whose `git push` goes on only once `release` is called. */
async function slowRemote(box) {
  const [hold, pidFile] = ['hold', 'pid'].map((name) => join(box.home, name))
  rmSync(join(box.home, 'bin', 'git'), { force: true })
  box.program('codex')
  box.program(
    'git',
    `#!/bin/sh
case " $* " in *" push "*)
  if [ -e '${hold}' ]; then echo $$ > '${pidFile}'; fi
  while [ -e '${hold}' ]; do /bin/sleep 0.1; done
esac
exec '${findExecutable('git', process.env)}' "$@"
`,
  )
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('ask 1', 'answer 1')
  box.git('init', '-q', '--bare', join(box.home, 'remote.git'))
  await box.json(['remote', 'set', join(box.home, 'remote.git')])
  put(hold, '')
  async function hanging() {
    const pid = await eventually(() => Number(/^\d+\n/.exec(readFileSync(pidFile, 'utf8'))[0]))
    onTestFinished(() => endProcess(pid))
    return pid
  }
  return { transcript, hanging, release: () => rmSync(hold) }
}

test('a slow push shows progress, and holds up neither saving nor a restore', async () => {
  const box = withOwnPath(sandbox())
  const { transcript, hanging, release } = await slowRemote(box)
  const jobs = async () => (await box.http('/api/v1/jobs')).json()
  const terminal = openTerminal(box)
  terminal.run('handshake push; echo "exit $?"')
  await hanging()
  await terminal.shows(/^Pushing/m)
  expect(await jobs()).toMatchObject([{ name: 'push', seconds: expect.any(Number) }])

  transcript.turn('ask 2', 'answer 2')
  const restored = await box.json(['restore', transcript.id, '--agent', 'codex', '--no-launch'])
  expect(restored.source.messageCount).toBe(4)

  release()
  expect(await terminal.shows('exit 0')).not.toMatch(/^Pushing/m)
  expect(await jobs()).toEqual([])
})

test('a daemon that stops ends its jobs and their programs, and the next one can do the work', async () => {
  const box = sandbox()
  const { hanging, release } = await slowRemote(box)
  const pushing = box.run(['push'])
  const pid = await hanging()
  await box.json(['daemon', 'stop'])
  expect(await pushing).toMatchObject({ code: 1, stderr: expect.stringContaining('Run the command again') })
  await eventually(() => expect(ancestry(pid).next().done).toBe(true))

  release()
  expect(await box.json(['push'])).toMatchObject({ sessions: 1 })
})
