import { randomBytes } from 'node:crypto'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const SIZE = 1_000_000

test('storage shows the space, the bound frees it unasked, and a manual checkpoint still rewinds', async () => {
  const { home, project, json, run } = sandbox()
  const [file, root] = [join(project, 'data.bin'), join(home, '.handshake')]
  const transcript = claudeTranscript(home, project)
  async function turn(): Promise<void> {
    writeFileSync(file, randomBytes(SIZE))
    transcript.turn('Make new data', 'Done')
    await json(['sync'])
  }
  const problems = async () => (await json(['log'])).map(({ problem }) => problem?.includes('max_total_gb') ?? false)
  for (let index = 0; index < 40; index++) put(join(project, `notes/${index}.txt`), `${index}\n`)
  await turn()
  const first = readFileSync(file)
  await json(['checkpoint', '--title', 'keep'])
  for (let index = 0; index < 3; index++) await turn()
  await eventually(async () => expect(await problems()).toHaveLength(5))
  expect((await json(['log']))[0].changed).toMatchObject([{ path: 'data.bin', change: 'modified' }])

  const report = await json(['storage'])
  expect(report.projects).toMatchObject([{ project, snapshots: report.kinds.snapshots }])
  expect(report.kinds.snapshots / SIZE).toSatisfy((times) => times > 4 && times < 6)
  const checkup = JSON.parse((await run(['doctor', '--json'])).stdout)
  expect(Math.abs(checkup.storage.total - report.total)).toBeLessThan(SIZE)

  put(join(root, 'config.toml'), '[snapshots]\nmax_total_gb = 0.0005\n')
  await eventually(async () => expect(await problems()).toEqual([false, true, true, false, false]))
  const { pruned, total } = await json(['storage', '--prune'])
  expect(pruned.freedBytes).toBeGreaterThan(SIZE)
  expect(statSync(join(root, 'sessions.db')).size).toSatisfy((size) => size < report.total - SIZE && size <= total)
  for (const command of ['storage', 'doctor'])
    expect((await run([command])).stdout).toContain('than the bound of 500 KB')

  await json(['rewind', 'keep', '--yes'])
  expect(readFileSync(file).equals(first)).toBe(true)
})
