import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository, script } from '../../../../../tests/support/scratch-repository.ts'
import { gitIn } from './run.ts'

function fakeGit(body: string, timeoutMs?: number) {
  const folder = scratchFolder()
  script(join(folder, 'git'), body)
  return { folder, git: gitIn(folder, { env: { PATH: `${folder}:${process.env.PATH}` }, timeoutMs }) }
}

afterEach(() => {
  vi.useRealTimers()
})

test('bytes go in and come out unchanged', async () => {
  const git = gitIn(scratchRepository().root, { env: process.env })
  const input = Buffer.alloc(1_000_000, Buffer.from([0, 255, 10, 200]))
  const oid = (await git(['hash-object', '-w', '--stdin'], { input })).stdout.toString().trim()
  expect((await git(['cat-file', 'blob', oid])).stdout.equals(input)).toBe(true)
})

test('output that arrives well after the exit is not cut off', async () => {
  const { git } = fakeGit('printf early; (sleep 0.5; printf " late") &')
  expect((await git(['status'])).stdout.toString()).toBe('early late')
})

test('without input, git does not wait for any', async () => {
  const git = gitIn(scratchRepository().root, { env: process.env })
  expect((await git(['cat-file', '--batch'])).stdout).toHaveLength(0)
})

test.each([
  ['echo "fatal: broken" >&2; exit 128', 'git status failed: fatal: broken'],
  ['exit 3', 'git status failed: 3'],
  ['echo half; kill -9 $$', 'git status failed'],
  ['while echo more; do :; done', 'printed more than 1000 bytes'],
])('a git that does `%s` has failed', async (body, message) => {
  await expect(fakeGit(body).git(['status'], { maxOutputBytes: 1000 })).rejects.toThrow(message)
})

test.each([
  ['echo "fatal: broken" >&2; exit 128', 'git rev-parse failed: fatal: broken'],
  ['echo half; kill -9 $$', 'git rev-parse failed'],
  ['exec sleep 600', 'git rev-parse did not finish within 1 s'],
])('an ordinary command that does `%s` has failed', async (body, message) => {
  await expect(fakeGit(body, 1000).git(['rev-parse'])).rejects.toThrow(message)
})

test('a git that cannot be started has failed', async () => {
  const { folder, git } = fakeGit('')
  rmSync(join(folder, 'git'))
  await expect(git(['status'])).rejects.toThrow(/git status failed: .*ENOENT/)
})

test('a git that hangs gets SIGTERM, and SIGKILL only if it stays', async () => {
  const { folder, git } = fakeGit(
    `trap 'touch terminated' TERM; echo $$ > pid; touch ready; while :; do sleep 0.05; done 2>/dev/null`,
  )
  const appears = async (name: string) => {
    while (!existsSync(join(folder, name))) await new Promise(setImmediate)
  }
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const outcome = expect(git(['status'])).rejects.toThrow('did not finish within 30 s')
  await appears('ready')
  vi.advanceTimersToNextTimer()
  await appears('terminated')
  vi.advanceTimersToNextTimer()
  vi.useRealTimers()
  await outcome
  expect(() => process.kill(Number(readFileSync(join(folder, 'pid'))), 0)).toThrow('ESRCH')
})
