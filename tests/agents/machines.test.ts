import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { stateOf } from '../support/rewinding.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { type Desk, deskForTest } from './harness/desk.ts'

const PROMPT = 'Translate the login page'
const CLOSING = 'The French page is half done.'

const git = ({ env }: Desk, cwd: string, ...args: string[]) =>
  execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim()

function bareRepository(desk: Desk): string {
  const folder = scratchFolder()
  git(desk, folder, 'init', '-q', '--bare', '-b', 'main')
  return folder
}

/** Leaves an unpushed commit, and a staged, an unstaged and an untracked file. */
async function workOn(desk: Desk): Promise<string> {
  const { shell, read, edit, write } = claudeCode.tools
  const file = (name: string) => join(desk.project, name)
  desk.model.script.on(
    PROMPT,
    { calls: [write(file('fr.js'), "export const greeting = 'Salut'"), read(file('login.js'))] },
    { calls: [shell("git add fr.js && git commit -qm 'Add French' && echo Soon > TODO && git add TODO && pwd")] },
    { calls: [edit(file('login.js'), "'Helo'", "'Hello'"), write(file('notes/plan.md'), 'German is next.')] },
    { calls: [shell('echo TOKEN=local > .env')] },
    { say: CLOSING },
  )
  const { id } = await desk.saved(await desk.start(claudeCode, PROMPT), CLOSING)
  await desk.handshake('checkpoint', id, '--title', 'French')
  return id
}

const ways: Record<string, (laptop: Desk, devBox: Desk, id: string) => Promise<void>> = {
  async 'export and import'(laptop, devBox, id) {
    const file = join(scratchFolder(), 'session.handshake')
    await laptop.handshake('export', id, '-o', file)
    await devBox.handshake('import', file)
  },
  async 'push and pull'(laptop, devBox) {
    const remote = bareRepository(laptop)
    await laptop.handshake('remote', 'set', remote)
    await laptop.handshake('push')
    const key = put(join(scratchFolder(), 'key'), await laptop.handshake('remote', 'key'))
    await devBox.handshake('remote', 'set', remote, '--key', key)
    await devBox.handshake('pull')

    const pushed = git(laptop, remote, 'cat-file', '--batch-all-objects', '--batch')
    expect(pushed).toContain('age-encryption.org')
    for (const words of [PROMPT, CLOSING, 'French', 'plan.md', laptop.project]) expect(pushed).not.toContain(words)
  },
}

test.for(Object.entries(ways))('work begun in Claude Code goes on in Codex elsewhere, by %s', async ([, travel]) => {
  const [laptop, devBox] = [await deskForTest(), await deskForTest('checkout')]
  const origin = bareRepository(laptop)
  git(laptop, laptop.project, 'remote', 'add', 'origin', origin)
  git(laptop, laptop.project, 'push', '-q', 'origin', 'main')
  rmSync(devBox.project, { recursive: true })
  git(devBox, devBox.home, 'clone', '-q', origin, devBox.project)
  await Promise.all([laptop.setUp(), devBox.setUp()])

  const id = await workOn(laptop)
  await travel(laptop, devBox, id)
  rmSync(join(laptop.project, '.env'))
  expect(git(laptop, laptop.project, 'status', '--short')).toBe('A  TODO\n M login.js\n?? notes/')
  const left = { tree: stateOf(laptop.project), log: git(laptop, laptop.project, 'log', '--format=%H %s') }
  expect(left.log).toContain('Add French')
  renameSync(laptop.project, `${laptop.project}.out-of-reach`)

  const refs = () => git(devBox, devBox.project, 'for-each-ref', '--format=%(refname) %(objectname)').split('\n')
  const clone = { tree: stateOf(devBox.project), refs: refs() }
  const worktree = join(devBox.home, 'french')
  const restore = (...args: string[]) => devBox.handshake('restore', '--agent', codex.name, ...args)
  expect(await devBox.handshake('list', '--here')).toContain(id)
  expect(await devBox.handshake('diff')).toContain('notes/plan.md')
  expect(await restore('--dry-run')).toContain('--apply')
  expect(await restore('--dry-run', '--worktree', worktree)).toContain('refs/handshake/')
  expect([refs(), existsSync(worktree)]).toEqual([clone.refs, false])

  const restored = JSON.parse(await restore('--worktree', worktree, '--json'))
  expect(restored).toMatchObject({ cwd: worktree, warnings: expect.arrayContaining([expect.stringContaining('.env')]) })
  expect({ tree: stateOf(worktree), log: git(devBox, worktree, 'log', '--format=%H %s') }).toEqual(left)
  expect(stateOf(devBox.project)).toEqual(clone.tree)
  expect(refs()).toEqual([expect.stringMatching(/^refs\/handshake\//), ...clone.refs])

  const prompt = 'Finish the French page'
  devBox.model.script.on(prompt, { calls: [codex.tools.shell('cat notes/plan.md > seen')] }, { say: 'Finished.' })
  const [program, ...args] = restored.command
  expect([program, args]).toEqual([codex.executable, expect.arrayContaining([restored.nativeId])])
  await devBox.run(codex, ['--cd', worktree, ...codex.resume(restored.nativeId, prompt)])
  expect(readFileSync(join(worktree, 'seen'), 'utf8')).toBe('German is next.\n')

  const sent = devBox.model.prompts.findLast(({ offersTools }) => offersTools)?.entries ?? []
  const textOf = (wanted: string) => sent.flatMap(({ kind, text }) => (kind === wanted ? text : [])).join('\n')
  expect(devBox.model.refusals).toEqual([])
  expect(textOf('user')).toContain(PROMPT)
  expect(textOf('assistant')).toContain(CLOSING)
  expect(textOf('call')).toContain(join(worktree, 'notes/plan.md'))
  expect(textOf('result')).toContain(worktree)
  expect(JSON.stringify(sent)).not.toContain(laptop.project)

  // A second move reads the first machine's turns again, and must rewrite them again.
  await devBox.saved(restored.nativeId, 'Finished.')
  const back = await devBox.restore(restored.nativeId, claudeCode)
  const received = await devBox.carryOn(claudeCode, back.nativeId)
  expect(received.call).toContain(join(worktree, 'notes/plan.md'))
  expect(received.all).not.toContain(laptop.project)
})
