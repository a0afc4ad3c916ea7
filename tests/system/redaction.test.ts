import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { everydaySamples } from '../../bench/redaction/everyday-samples.ts'
import { seeded, survives } from '../../bench/redaction/samples.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

test('what a restore or an export writes has no everyday secret, and whole paths', async () => {
  const box = sandbox()
  box.program('codex')
  const cwd = join(box.home, 'inventory-api')
  mkdirSync(cwd)
  const transcript = claudeTranscript(box.home, cwd)
  const samples = everydaySamples(seeded('restore'))
  transcript.prompt('Set up inventory-api, with <script> in an Array<string>')
  transcript.tool('Bash', { command: 'cat compose.yml' }, 'POSTGRES_PASSWORD: inventory-api')
  for (const { command = 'cat notes', text } of samples) transcript.tool('Bash', { command }, text)
  transcript.tool('Write', { file_path: join(cwd, 'src/db.ts'), content: 'x' }, 'ok')
  transcript.reply(`Wrote ${cwd}/src/db.ts on feature/inventory-api`)
  await box.json(['sync'])

  await box.json(['restore', transcript.id, '--agent', 'codex'], { cwd })
  const rollouts = readdirSync(join(box.home, '.codex/sessions'), { recursive: true, withFileTypes: true })
  const [restored = ''] = rollouts
    .filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), 'utf8'))
  const exported = (await box.run(['export', transcript.id, '-o', '-', '--format', 'md'])).stdout
  const brief = (await box.run(['handoff', transcript.id])).stdout

  for (const text of [restored, exported, brief]) {
    expect(samples.filter((sample) => survives(sample, text))).toEqual([])
    expect(text).toContain('Set up inventory-api')
    expect(text).toContain(`${cwd}/src/db.ts on feature/inventory-api`)
  }
  for (const text of [restored, exported]) {
    expect(text).toContain('POSTGRES_PASSWORD: [REDACTED:password]')
    expect(text).toContain('Uid=sa;Pwd=[REDACTED:password];')
  }
  expect(exported).toContain('with &lt;script> in an Array&lt;string>')
  expect(exported).not.toContain('\x1b')
})
