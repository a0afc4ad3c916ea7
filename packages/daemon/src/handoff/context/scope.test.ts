import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { cleanEnvironment, put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { liveConfig } from '../../model/config/config.ts'
import { contextProjects } from '../../system/store/contexts.ts'
import { openDatabase } from '../../system/store/database.ts'
import { contextOf, loadContext } from './load.ts'
import { saveContext } from './save.ts'
import { resolveScope, type ScopeRequest } from './scope.ts'

function start() {
  const home = scratchFolder()
  const env = cleanEnvironment(home)
  const app = { db: openDatabase(':memory:'), env, config: liveConfig(join(home, 'config.toml')).current }
  const [first, second] = [join(home, 'a/api'), join(home, 'b/api')]
  for (const path of [first, second]) execFileSync('git', ['init', path], { env, stdio: 'pipe' })
  const save = (request: ScopeRequest, last_summary: string) =>
    saveContext(app.db, resolveScope(app, request), { last_summary })
  const load = (request: ScopeRequest) => loadContext(app.db, resolveScope(app, request), 'quick').last_summary
  return { db: app.db, home, env, first, second, save, load }
}

test('what is saved under a name is found by path, and not by a later namesake', () => {
  const { first, second, save, load } = start()
  save({ project: 'API' }, 'named')
  expect([first, second].map((project) => load({ project }))).toEqual(['named', ''])
  expect(save({ project: 'api' }, 'again').context).toMatchObject({ project: first, version: 2 })
})

test('a handoff finds what is saved under a name, and leaves it where it is', () => {
  const { db, first, save } = start()
  save({ project: 'API' }, 'named')
  expect(contextOf(db, first)).toMatchObject({ project: first, last_summary: 'named' })
  expect(contextProjects(db)).toEqual(['api'])
})

test('a name finds its only path, or else the caller’s, and is never guessed between two', () => {
  const { first, second, save, load } = start()
  save({ project: '~/a/api/' }, 'first')
  expect(load({ project: 'api' })).toBe('first')
  save({ project: 'api', cwd: second }, 'second')
  expect([first, second].map((cwd) => load({ project: 'api', cwd }))).toEqual(['first', 'second'])
  expect(() => load({ project: 'api' })).toThrow(`${first}, ${second}`)
  expect(() => load({})).toThrow(/directory is not known/)
})

test('worktrees share the context', () => {
  const { home, env, first, save, load } = start()
  const git = (...args: string[]) => execFileSync('git', args, { cwd: first, env, stdio: 'pipe' })
  git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'start')
  git('worktree', 'add', join(home, 'lane'))
  save({ project: 'lane', cwd: join(home, 'lane') }, 'shared')
  expect(load({ cwd: first })).toBe('shared')
})

test('roles are separate, and the default one comes from config.toml', () => {
  const { home, first: cwd, save, load } = start()
  save({ cwd, role: 'QA' }, 'testing')
  expect(load({ cwd })).toBe('')
  put(join(home, 'config.toml'), '[context]\ndefault_role = "qa"\n')
  expect(load({ cwd })).toBe('testing')
})
