import { execFileSync } from 'node:child_process'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cleanEnvironment, put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { requireAgent } from './index.ts'

/** Every agent trusts the plain folder `parent` and the repository `app`, whose worktree is `tree`. */
function trusting() {
  const home = scratchFolder()
  const env = cleanEnvironment(home)
  const at = (path) => join(home, path)
  const git = (...args) => execFileSync('git', args, { cwd: home, env })
  for (const repository of ['app', 'app/nested', 'parent/repo']) git('init', '-q', repository)
  git('-C', 'app', 'commit', '-q', '--allow-empty', '-m', 'Start')
  git('-C', 'app', 'worktree', 'add', '-q', '../tree')
  for (const folder of ['parent/plain', 'app/sub', 'tree/sub', 'apple']) mkdirSync(at(folder))

  const trusted = (value) => Object.fromEntries(['parent', 'app'].map((folder) => [at(folder), value]))
  const write = (path, value) => put(at(path), JSON.stringify(value))
  write('.claude.json', { hasCompletedOnboarding: true, projects: trusted({ hasTrustDialogAccepted: true }) })
  put(at('.copilot/config.json'), `// Managed\n${JSON.stringify({ trustedFolders: Object.keys(trusted()) })}`)
  write('.gemini/trustedFolders.json', trusted('TRUST_FOLDER'))
  put(at('.gemini/settings.json'), '// mine\n{"security": {"auth": {"selectedType": "gemini-api-key"}}}')
  const codex = `model_provider = "acme"\n[projects."${at('app')}"]\ntrust_level = "trusted"\n`
  put(at('.codex/config.toml'), codex)
  const stalls = (agent, folder, more = {}) => requireAgent(agent).runner.stalls({ cwd: at(folder), env, ...more })
  return { at, write, codex, stalls }
}

test.for([
  ['claude', ['parent/repo', 'app/nested', 'apple']],
  ['codex', ['parent/repo', 'app/nested']],
  ['gemini', ['tree/sub', 'apple']],
  ['copilot', ['apple']],
])('%s distrusts only %j', ([agent, expected]) => {
  const { stalls } = trusting()
  const folders = ['parent', 'parent/plain', 'parent/repo', 'app', 'app/sub', 'app/nested', 'tree/sub', 'apple']
  expect(folders.filter((folder) => stalls(agent, folder).length > 0)).toEqual(expected)
})

test("Gemini CLI's longest rule decides", () => {
  const { at, write, stalls } = trusting()
  write('.gemini/trustedFolders.json', { [at('app')]: 'TRUST_PARENT', [at('app/sub')]: 'DO_NOT_TRUST' })
  expect([stalls('gemini', 'apple'), stalls('gemini', 'app/sub')]).toEqual([[], [expect.stringContaining('trust')]])
  expect(stalls('gemini', 'app/sub', { options: ['--skip-trust'] })).toEqual([])
})

test('headless, Claude Code asks nothing, Codex needs a repository and Gemini CLI its trust', () => {
  const { stalls } = trusting()
  const headless = (agent, folder, options) => stalls(agent, folder, { headless: true, options })
  expect(headless('claude', 'apple')).toEqual([])
  expect(headless('gemini', 'apple')).toEqual([expect.stringContaining('trust')])
  expect(headless('codex', 'apple')).toEqual([expect.stringContaining('git repository')])
  expect([headless('codex', 'parent/repo'), headless('codex', 'apple', ['--skip-git-repo-check'])]).toEqual([[], []])
})

test.for([
  ['claude', '.claude.json', 'first-run'],
  ['codex', '.codex/config.toml', 'sign in'],
  ['gemini', '.gemini/settings.json', 'sign in'],
])('%s with an empty or damaged %s counts as never started', ([agent, file, words]) => {
  const { at, stalls } = trusting()
  for (const text of ['', '{"a', '[]']) {
    put(at(file), text)
    expect(stalls(agent, 'parent')).toEqual([expect.stringContaining(words)])
  }
})

test("Claude Code's warning about bypassing permissions stalls until it is accepted", () => {
  const { write, stalls } = trusting()
  const bypassing = () => stalls('claude', 'app', { options: ['--dangerously-skip-permissions'] })
  expect(bypassing()).toEqual([expect.stringContaining('bypassing')])
  write('.claude/settings.json', { skipDangerousModePermissionPrompt: true })
  expect(bypassing()).toEqual([])
})

test("each of Codex's hooks must have been reviewed", () => {
  const { at, write, codex, stalls } = trusting()
  const path = write('.codex/hooks.json', { hooks: { SessionStart: [{ hooks: [{}] }, { hooks: [{}] }] } })
  const reviewed = (group) => `[hooks.state."${path}:session_start:${group}:0"]\ntrusted_hash = "sha256:0"\n`
  put(at('.codex/config.toml'), codex + reviewed(0))
  expect(stalls('codex', 'app')).toEqual([expect.stringContaining('hooks')])
  put(at('.codex/config.toml'), codex + reviewed(0) + reviewed(1))
  expect(stalls('codex', 'app')).toEqual([])
})

test('Qwen Code asks how to sign in, and about trust only where that is turned on and no rule covers the folder', () => {
  const { at, write, stalls } = trusting()
  expect(stalls('qwen', 'app')).toEqual([expect.stringContaining('sign in')])
  write('.qwen/settings.json', { security: { auth: { selectedType: 'openai' }, folderTrust: { enabled: true } } })
  write('.qwen/trustedFolders.json', { [at('app')]: 'TRUST_FOLDER' })
  expect(stalls('qwen', 'app/sub')).toEqual([])
  expect(stalls('qwen', 'apple')).toEqual([expect.stringContaining('trust')])
  expect(stalls('qwen', 'apple', { headless: true })).toEqual([])
})
