import { symlinkSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { requireAgent } from './index.ts'

/** What an agent loads in `app/web`, where `app` is a repository in the home folder. A file's text is its name, unless given. */
async function loaded(agent: string, names: string[], texts: Record<string, string> = {}, home = scratchFolder()) {
  for (const name of names) put(join(home, name), name)
  for (const [name, text] of Object.entries({ 'app/.git/HEAD': '', ...texts })) put(join(home, name), text)
  const files = await requireAgent(agent).instructions.files({ cwd: join(home, 'app/web'), env: { HOME: home } })
  return files.map(({ path }) => relative(home, path))
}

test("Codex takes one file a folder from the repository's root, by its own and the configured names", async () => {
  const names = ['AGENTS.md', 'app/AGENTS.md', 'app/AGENTS.override.md', 'app/web/TEAM.md', 'app/web/CLAUDE.md']
  const config = { '.codex/config.toml': 'project_doc_fallback_filenames = ["TEAM.md"]' }
  expect(await loaded('codex', names, config)).toEqual(['app/AGENTS.override.md', 'app/web/TEAM.md'])
})

test('OpenCode falls back to CLAUDE.md, and adds the paths and globs of its settings', async () => {
  const names = ['.claude/CLAUDE.md', 'app/CLAUDE.md', 'app/docs/a/style.md', 'app/docs/notes.txt', 'app/.env']
  const config = { 'app/opencode.json': '{"instructions": ["docs/**/*.md", ".env", "https://example.com/rules.md"]}' }
  expect(await loaded('opencode', names, config)).toEqual(['.claude/CLAUDE.md', 'app/CLAUDE.md', 'app/docs/a/style.md'])
})

test("Kilo loads its rule files too, and not OpenCode's personal file", async () => {
  const own = ['.config/kilo/AGENTS.md', 'app/AGENTS.md', '.kilocode/rules/a.md', 'app/web/.kilo/rules/b.md']
  const others = ['.config/opencode/AGENTS.md', 'app/web/.kilocode/rules/b.md', 'app/web/.kilo/rules/c.txt']
  expect(await loaded('kilo', [...own, ...others])).toEqual(own)
})

test('Gemini CLI loads the configured names beside its own, and imports nothing from outside the project', async () => {
  const texts = { '.gemini/settings.json': '{"context": {"fileName": "AGENTS.md"}}', 'app/GEMINI.md': '@a.md @../b.md' }
  const names = ['app/AGENTS.md', 'app/a.md', 'b.md']
  expect(await loaded('gemini', names, texts)).toEqual(['app/AGENTS.md', 'app/GEMINI.md', 'app/a.md'])
})

test("Qwen Code loads its own name, AGENTS.md and the rules for all paths, but no other agent's", async () => {
  const own = ['.qwen/QWEN.md', 'app/QWEN.md', 'app/web/AGENTS.md', 'app/.qwen/QWEN.local.md', 'app/.qwen/rules/a.md']
  const texts = { 'app/.qwen/rules/b.md': '---\npaths:\n  - src/**\n---\nLater' }
  expect(await loaded('qwen', [...own, 'app/CLAUDE.md', 'app/GEMINI.md'], texts)).toEqual(own)
})

test("Copilot CLI loads several agents' files from the repository's root down, and the rules that apply everywhere", async () => {
  const names = ['.copilot/copilot-instructions.md', 'app/CLAUDE.md', 'app/web/GEMINI.md']
  const rule = (files: string) => `---\napplyTo: "${files}"\n---\nUse tabs`
  const [all, some] = ['all', 'some'].map((name) => `app/.github/instructions/${name}.instructions.md`)
  expect(await loaded('copilot', [...names, 'AGENTS.md'], { [all]: rule('**'), [some]: rule('*.py') })).toEqual([
    ...names,
    all,
  ])
})

test('Hermes loads only the first kind of file that it finds', async () => {
  expect(await loaded('hermes', ['app/web/CLAUDE.md', 'app/web/.cursorrules'])).toEqual(['app/web/CLAUDE.md'])
})

test('a device, a binary file, a link to a key and a cycle of folders give nothing, and do not hang', async () => {
  const home = scratchFolder()
  put(join(home, '.claude/rules/a.md'), '@/dev/zero @../logo.png @../link.md')
  symlinkSync('../.ssh/work', join(home, '.claude/link.md'))
  for (const name of ['left', 'right']) symlinkSync('.', join(home, '.claude/rules', name))
  expect(await loaded('claude', ['.ssh/work'], { '.claude/logo.png': 'PNG\0' }, home)).toEqual(['.claude/rules/a.md'])
})

const HERMES_SKILL =
  '[IMPORTANT: The user has invoked the "tidy" skill, indicating they want you to follow its instructions.]\n\nSort imports.\n\nThe user has provided the following instruction alongside the skill invocation: go'
const PI_SKILL = '<skill name="tidy" location="/skills/tidy/SKILL.md">\nSort imports.\n</skill>\n\ngo'

test.for([
  ['hermes', { type: 'message', row: { role: 'user', content: HERMES_SKILL } }, 'Sort imports.'],
  ['copilot', { type: 'skill.invoked', data: { name: 'tidy', content: 'Sort imports.\n' } }, 'Sort imports.'],
  ['pi', { message: { role: 'user', content: [{ type: 'text', text: PI_SKILL }] } }, 'Sort imports.'],
  ['claude', { isMeta: true, sourceToolUseID: 'call', message: { content: '# tidy\n\nARGUMENTS: go' } }, '# tidy'],
] as const)("a skill's text is read from a record of %s, without the user's words", ([agent, record, text]) => {
  const { signs = [], read } = requireAgent(agent).instructions.recorded ?? {}
  expect(signs.some((sign) => JSON.stringify(record).includes(sign))).toBe(true)
  expect(read?.(record)).toEqual([{ kind: 'skill', name: 'tidy', text }])
})
