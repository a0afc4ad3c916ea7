import { readdirSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('after a move while the daemon was down, the new folder has the old work', async () => {
  const t = sandbox()
  t.program('claude')
  put(join(t.project, 'a'), 'then')
  const transcript = claudeTranscript(t.home, t.project)
  transcript.turn(`Refund the order in ${t.project}/a`, 'Done')
  await t.json(['sync'])
  const checkpoint = await t.json(['checkpoint', '--topic', 'refunds', '--summary', 'Half done'])
  await t.http('/api/v1/save-context', { cwd: t.project, last_summary: 'Sells socks' })
  await t.run(['daemon', 'stop'])
  transcript.turn('And the next', 'Done too')
  const cwd = join(t.home, 'shop')
  renameSync(t.project, cwd)
  put(join(cwd, 'a'), 'now')

  const [session] = await t.json(['list', '--here'], { cwd })
  expect(session).toMatchObject({ cwd, project: cwd })
  for (const [args, text] of [
    [['handoff'], 'Sells socks'],
    [['handoff-ls'], 'refunds'],
    [['search', '--here', 'refund'], session.id],
    [['log'], checkpoint.id],
    [['diff'], `"root":"${cwd}"`],
  ] as const)
    expect(JSON.stringify(await t.json([...args], { cwd }))).toContain(text)

  await t.json(['rewind', checkpoint.id, '--yes'], { cwd })
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('then')

  const restored = await t.json(['restore', session.id, '--agent', 'claude-code', '--no-launch'], { cwd: t.home })
  expect(restored).toMatchObject({ cwd, mode: 'native' })
  const projects = join(t.home, '.claude/projects')
  const folder = readdirSync(projects).find((name) => name.endsWith('-shop')) ?? ''
  const copy = readFileSync(join(projects, folder, `${restored.nativeId}.jsonl`), 'utf8')
  expect(copy).toContain(`Refund the order in ${cwd}/a`)
  expect(copy).not.toContain(`"cwd":"${t.project}"`)
})
