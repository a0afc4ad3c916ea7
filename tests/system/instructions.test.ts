// Which rules a restore writes into a copy. tests/agents/instructions.test.ts asks what the models then receive.
import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { requireAgent } from '../../packages/daemon/src/system/agents/index.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { opencodeDatabase, text as textPart } from '../support/opencode-database.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`

const count = (text: string, words: string) => text.split(words).length - 1

function start(files: Record<string, string>) {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'pi']) box.program(name)
  for (const [name, text] of Object.entries(files)) put(join(box.project, name), text)
  const transcript = claudeTranscript(box.home, box.project)
  const attach = (attachment: object) => transcript.chain({ type: 'attachment', attachment })
  const mention = (name: string, content: string) =>
    attach({ type: 'file', filename: join(box.project, name), content: { type: 'text', file: { content } } })

  async function restore(id: string, agent: string, ...options: string[]) {
    await box.json(['sync'])
    const { nativeId, receipt, command } = await box.json(['restore', id, '--agent', agent, ...options])
    const path = nativeId
      ? requireAgent(agent).transcripts.find(box.env, nativeId)?.path
      : /@(\S+)/.exec(command.at(-1))?.[1]
    const names: string[] = receipt.instructions.map(({ name }: { name: string }) => name)
    return { nativeId, receipt, names, text: readFileSync(path ?? '', 'utf8') }
  }
  return { ...box, transcript, attach, mention, restore }
}

test('rules, skills and mentioned files arrive once at every hop, redacted, and are named in the receipt', async () => {
  const { transcript, mention, restore, run, git } = start({
    'CLAUDE.md': `Use tabs. See @docs/style.md\nThe bot has ${TOKEN}`,
    'docs/style.md': 'No semicolons. Back to @../CLAUDE.md',
    '../.claude/CLAUDE.md': 'Answer briefly.',
  })
  transcript.prompt('<command-name>/tidy</command-name><command-args>@notes.txt</command-args>')
  transcript.prompt('Base directory for this skill: /skills/tidy\n\nSort imports.', { isMeta: true })
  mention('notes.txt', 'Ship on Friday.')
  transcript.reply('Done.')
  const before = git('status', '--porcelain')
  const all = ['Use tabs.', 'No semicolons.', 'Answer briefly.', 'Sort imports.', 'Ship on Friday.']

  const inPi = await restore(transcript.id, 'pi')
  expect(all.map((words) => count(inPi.text, words))).toEqual([0, 1, 1, 1, 1])
  const brief = await restore(inPi.nativeId, 'codex', '--brief')
  expect(all.map((words) => count(brief.text, words))).toEqual([1, 1, 1, 1, 1])
  expect(brief.text).not.toContain(TOKEN)
  expect(brief.receipt.redacted).toEqual({ 'github-token': 1 })
  expect((await restore(inPi.nativeId, 'claude')).names).toEqual(['tidy', 'notes.txt'])

  const { stdout } = await run(['restore', transcript.id, '--agent', 'codex', '--dry-run'])
  expect(stdout).toMatch(/Rules +~\/.claude\/CLAUDE.md, CLAUDE.md, docs\/style.md\n +Skills +tidy\n +Files +notes.txt/)
  const without = await restore(transcript.id, 'codex', '--no-instructions')
  expect(all.filter((words) => without.text.includes(words))).toEqual([])
  expect(git('status', '--porcelain')).toBe(before)
})

test('what the target loads, secrets, outside files, deleted rules and rewound mentions stay behind', async () => {
  const { transcript, attach, mention, restore, project } = start({
    'AGENTS.md': 'Use tabs.',
    'CLAUDE.md': '# CLAUDE.md\n\n@AGENTS.md\n',
    '.claude/rules/copy.md': 'Use tabs.\r\n',
    '.claude/rules/scoped.md': '---\npaths: ["web/**"]\n---\nNever loaded.',
    'CLAUDE.local.md': 'Mine. @.env @../private.md @link.md `@code.md`',
    'lib/CLAUDE.md': 'As it is now.',
    '.env': 'plain words',
    '../private.md': 'private words',
    'code.md': 'quoted words',
  })
  symlinkSync('../private.md', join(project, 'link.md'))
  const fork = transcript.turn('fix login', 'fixed')
  transcript.prompt('see @old.txt')
  mention('old.txt', 'rewound words')
  transcript.reply('seen')
  transcript.prompt('see @.env', { parentUuid: fork })
  mention('.env', 'plain words')
  for (const name of ['lib/CLAUDE.md', 'gone/CLAUDE.md', '.env'])
    attach({ type: 'nested_memory', content: { path: join(project, name), content: 'recorded words' } })
  transcript.reply('seen')

  const { receipt, text } = await restore(transcript.id, 'codex')
  expect(receipt.instructions).toEqual([
    { kind: 'instructions', name: 'CLAUDE.local.md', carried: 'whole' },
    { kind: 'instructions', name: 'lib/CLAUDE.md', carried: 'whole' },
    { kind: 'file', name: '.env', carried: 'no' },
  ])
  expect(text).toContain('As it is now.')
  expect(text).not.toMatch(/(plain|private|quoted|rewound|recorded) words/)
})

test('under a small budget, rules outrank replies and a huge file does not crowd out a short one or a prompt', async () => {
  const { transcript, restore } = start({ 'CLAUDE.md': '規則 rule\n'.repeat(100_000), 'CLAUDE.local.md': 'Use tabs.' })
  for (let turn = 0; turn < 10; turn++) transcript.turn(`request ${turn}.`, 'reply '.repeat(2000))
  for (const options of [[], ['--brief']]) {
    const { receipt, text } = await restore(transcript.id, 'codex', '--budget', '3000', ...options)
    expect(receipt.tokens).toBeLessThanOrEqual(3000)
    expect(receipt.instructions).toMatchObject([{ carried: 'shortened' }, { carried: 'whole' }])
    for (const words of ['Use tabs.', 'request 0.', 'request 9.']) expect(text).toContain(words)
  }
})

test('a session from another machine gets the rules of the directory that it goes to, not of the one it names', async () => {
  const there = start({ 'CLAUDE.md': 'Rule of the recorded directory.' })
  there.transcript.turn('fix login', 'fixed')
  const file = join(there.home, 'session.handshake')
  await there.json(['sync'])
  await there.json(['export', there.transcript.id, '--output', file])
  const here = start({ 'CLAUDE.md': 'Rule of this directory.' })
  await here.json(['import', file])

  const { text } = await here.restore(there.transcript.id, 'codex', '--dir', here.project)
  expect(text).toContain('Rule of this directory.')
  expect(text).not.toContain('Rule of the recorded directory.')
})

test('a new worktree lacks the ignored rules, so they are carried also into the same agent', async () => {
  const files = { 'CLAUDE.md': 'Use tabs.', 'CLAUDE.local.md': 'Port 4000.', '.gitignore': 'CLAUDE.local.md' }
  const { transcript, restore, json, git, home } = start({ ...files, '../.claude/CLAUDE.md': 'Answer briefly.' })
  git('add', '.')
  git('commit', '-q', '-m', 'Add rules')
  transcript.turn('fix login', 'fixed')
  await json(['sync'])
  await json(['checkpoint'])
  expect((await restore(transcript.id, 'claude', '--worktree', join(home, 'other'))).names).toEqual(['CLAUDE.local.md'])
})

test('a file that was mentioned in a later turn of OpenCode is carried', async () => {
  const { restore, home, project } = start({})
  const session = opencodeDatabase({ home }).session()
  session.turn('fix login')
  const read = '<path>/home/dev/app/notes.txt</path>\n<type>file</type>\n<content>\n1: Ship on Friday.\n</content>'
  session.prompt(textPart('see @notes.txt'), textPart(read, { synthetic: true }))
  session.reply(textPart('seen')).end()
  const { names, text } = await restore('ses_1', 'pi', '--dir', project)
  expect(names).toEqual(['notes.txt'])
  expect(count(text, 'Ship on Friday.')).toBe(1)
})

test('a session too long for the request thread is restored with its skills, and with the drift of its tree', async () => {
  const { transcript, json, project } = start({ 'app.ts': 'one\n' })
  transcript.prompt('<command-name>/tidy</command-name>')
  transcript.prompt('Base directory for this skill: /skills/tidy\n\nSort imports.', { isMeta: true })
  for (let step = 0; step < 150; step++) transcript.tool('Bash', { command: `cat ${step}.log` }, 'line\n'.repeat(1500))
  transcript.reply('Done.')
  await json(['checkpoint', transcript.id])
  put(join(project, 'app.ts'), 'two\n')

  const { receipt, drift, source } = await json(['restore', transcript.id, '--agent', 'codex'])
  expect(receipt.instructions).toEqual([{ kind: 'skill', name: 'tidy', carried: 'whole' }])
  expect(receipt.whole + receipt.shortened + receipt.leftOut).toBe(source.messageCount)
  expect(drift.changed).toEqual([{ path: 'app.ts', change: 'modified', added: 1, removed: 1 }])
})
