import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { ancestry } from '../../packages/core/src/processes.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

/** A home with one session, in which a git command goes on only once `release` is called. */
async function slowRemote(box, command = 'push') {
  const [hold, pidFile] = ['hold', 'pid'].map((name) => join(box.home, name))
  rmSync(join(box.home, 'bin', 'git'), { force: true })
  box.program('codex')
  box.program(
    'git',
    `#!/bin/sh
case " $* " in *" ${command} "*)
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
  await box.json(['sync'])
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

test('a daemon that stops in the middle of an export leaves no draft', async () => {
  const box = sandbox()
  box.git('commit', '--allow-empty', '-m', 'root')
  const { transcript, hanging } = await slowRemote(box, '--boundary')
  const drafts = () => readdirSync(box.home).filter((name) => name.endsWith('.tmp'))
  const exporting = box.run(['export', transcript.id, '-o', join(box.home, 'session.handshake')])
  await hanging()
  await eventually(() => expect(drafts()).toHaveLength(1))
  await box.json(['daemon', 'stop'])
  expect(await exporting).toMatchObject({ code: 1 })
  expect(drafts()).toEqual([])
})

test('saving goes on while a restore fills a new worktree', async () => {
  const box = sandbox()
  box.git('commit', '--allow-empty', '-m', 'root')
  put(join(box.project, 'draft.txt'), 'uncommitted')
  box.git('add', 'draft.txt')
  const { transcript, hanging, release } = await slowRemote(box, 'update-index')
  const restoring = box.json(['restore', transcript.id, '--agent', 'codex', '--worktree', '../side', '--no-launch'])
  await hanging()
  transcript.turn('ask 2', 'answer 2')
  const { session } = await (await box.http(`/api/v1/session?session=${transcript.id}`)).json()
  expect(session.messageCount).toBe(4)
  release()
  expect(readFileSync(join((await restoring).cwd, 'draft.txt'), 'utf8')).toBe('uncommitted')
})

test('a push leaves out a session that is forgotten while it is being packed', async () => {
  const box = sandbox()
  const { transcript, hanging, release } = await slowRemote(box, 'fast-import')
  const pushing = box.json(['push'])
  await hanging()
  await box.json(['forget', transcript.id, '--yes'])
  release()
  expect(await pushing).toMatchObject({ sessions: 0, bytes: 0 })
})

test('a forget waits for a restore that is under way, and takes its brief too', async () => {
  const box = sandbox()
  const { transcript, hanging, release } = await slowRemote(box, 'status')
  const restoring = box.json(['restore', transcript.id, '--agent', 'codex', '--brief', '--no-launch'])
  await hanging()
  const forgetting = box.http('/api/v1/forget', { session: transcript.id })
  // Long enough for a forget that did not wait.
  await Promise.race([forgetting, delay(1000)])
  release()
  await restoring
  expect((await (await forgetting).json()).briefs).toHaveLength(1)
  expect(readdirSync(locateHome(box.env).handoffs)).toEqual([])
})

test("a job's write changes the page's revision, and its failure keeps SQLite's words", async () => {
  const box = sandbox()
  const [first, second] = [claudeTranscript(box.home, box.project), claudeTranscript(box.home, box.project)]
  for (const transcript of [first, second]) transcript.turn('ask', 'answer')
  await box.json(['sync'])
  const revision = async () => (await box.http('/api/v1/revision')).json()
  const before = await revision()
  await box.http('/api/v1/forget', { session: first.id })
  expect(await revision()).not.toEqual(before)

  new Sqlite(locateHome(box.env).database)
    .exec("CREATE TRIGGER refuse BEFORE DELETE ON sessions BEGIN SELECT RAISE(ABORT, 'not today'); END")
    .close()
  expect((await box.run(['forget', second.id, '--yes'])).stderr).toContain('The daemon failed: not today')
})
