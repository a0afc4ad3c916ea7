import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { rewinding } from '../../../../../tests/support/rewinding.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository } from '../../../../../tests/support/scratch-repository.ts'
import { rewindTo } from '../../features/rewind/rewind.ts'
import { hasMoved } from '../../system/store/moves.ts'
import { openSession, sessionById, updateSession } from '../../system/store/sessions.ts'
import { applyChanges } from '../capture/apply.ts'
import { recogniseProject } from './recognise.ts'

/** A repository at `old/app`, with a session and a checkpoint. */
async function worked(prepare?: (repository: ReturnType<typeof scratchRepository>) => void) {
  const home = scratchFolder()
  const at = (path: string) => join(home, path)
  const repository = scratchRepository({ a: 'a\n', 'web/b': 'b\n' }, at('old/app'))
  mkdirSync(at('new'))
  prepare?.(repository)
  const { app, session, mark } = rewinding(repository.root)
  updateSession(app.db, { ...session, project: repository.root })
  const visit = (path: string) => recogniseProject(app, at(path))
  await visit('old/app')
  const checkpoint = await mark()
  const saved = () => sessionById(app.db, session.id) ?? session
  return {
    ...{ app, at, repository, checkpoint, visit, saved },
    move: (from: string, to: string) => renameSync(at(from), at(to)),
    copy: (from: string, to: string) => cpSync(at(from), at(to), { recursive: true }),
    remove: (path: string) => rmSync(at(path), { recursive: true }),
    rewound: async () => (await rewindTo(app, checkpoint, { dryRun: true })).root,
  }
}

test('a project follows two moves, and one back', async () => {
  const t = await worked()
  for (const [from, to] of [
    ['old/app', 'old/shop'],
    ['old/shop', 'new/store'],
    ['new/store', 'old/app'],
  ] as const) {
    t.move(from, to)
    await t.visit(`${to}/web`)
    expect([t.saved().project, t.saved().cwd, await t.rewound()]).toEqual([t.at(to), t.at(to), t.at(to)])
    expect(hasMoved(t.app.db, t.saved())).toBe(to !== 'old/app')
  }
})

test('a transcript that names the old path is read into the new one, also for the first time', async () => {
  const t = await worked()
  t.move('old/app', 'new/shop')
  await t.visit('new/shop')
  for (const session of [t.saved(), openSession(t.app.db, 'pi', 'late', 0)]) {
    applyChanges(t.app.db, session, [{ type: 'facts', cwd: t.at('old/app/web') }], 0)
    expect(session).toMatchObject({ project: t.at('new/shop'), cwd: t.at('new/shop/web') })
  }
})

test('a rename is found from the old path, and a linked worktree moves with the parent', async () => {
  const t = await worked(({ git }) => git('worktree', 'add', '-q', '../side'))
  const side = { ...openSession(t.app.db, 'pi', 'side', 0), cwd: t.at('old/side'), project: t.at('old/app') }
  updateSession(t.app.db, side)
  t.move('old', 'new/old')
  await t.visit('new/old/app')
  expect(sessionById(t.app.db, side.id)).toMatchObject({ cwd: t.at('new/old/side'), project: t.at('new/old/app') })
  t.move('new/old/app', 'new/old/shop')
  expect(await t.rewound()).toBe(t.at('new/old/shop'))
})

test('a copy takes nothing over while the original is there, and gives it back if that turns up', async () => {
  const t = await worked()
  t.copy('old/app', 'old/copy')
  await t.visit('old/copy')
  expect(await t.rewound()).toBe(t.at('old/app'))
  t.move('old/app', 'new/shop')
  await t.visit('old/copy')
  expect(t.saved().project).toBe(t.at('old/copy'))
  await t.visit('new/shop')
  await t.visit('old/copy')
  expect([t.saved().project, await t.rewound()]).toEqual([t.at('new/shop'), t.at('new/shop')])
})

test('a move from before folders were marked is known by its last commit', async () => {
  const t = await worked()
  t.app.db.run('DELETE FROM folders')
  t.move('old/app', 'new/shop')
  await t.visit('new/shop')
  expect(await t.rewound()).toBe(t.at('new/shop'))
})

test('another repository at the old path gets no rewind, and the project is still found', async () => {
  const t = await worked()
  t.move('old/app', 'new/shop')
  scratchRepository({ other: 'other\n' }, t.at('old/app'))
  await expect(t.rewound()).rejects.toThrow(/not a worktree now/)
  put(t.at('new/shop/a'), 'changed\n')
  await t.visit('new/shop')
  await rewindTo(t.app, t.checkpoint)
  expect(readFileSync(t.at('new/shop/a'), 'utf8')).toBe('a\n')
})

test('two projects that swap places keep their own work', async () => {
  const t = await worked()
  scratchRepository({ other: 'other\n' }, t.at('old/other'))
  const other = { ...openSession(t.app.db, 'pi', 'other', 0), cwd: t.at('old/other'), project: t.at('old/other') }
  updateSession(t.app.db, other)
  await t.visit('old/other')
  t.move('old/app', 'old/spare')
  t.move('old/other', 'old/app')
  t.move('old/spare', 'old/other')
  await t.visit('old/app')
  expect([sessionById(t.app.db, other.id)?.project, await t.rewound()]).toEqual([t.at('old/app'), t.at('old/other')])
})

test('a fresh clone carries on, but not a repository from the same template', async () => {
  const t = await worked(({ git }) => git('remote', 'add', 'origin', 'git@example.com:acme/app.git'))
  t.copy('old/app', 'new/sibling')
  t.copy('old/app', 'new/clone')
  execFileSync('git', ['remote', 'set-url', 'origin', 'git@example.com:acme/blog.git'], { cwd: t.at('new/sibling') })
  t.remove('old/app')
  await t.visit('new/sibling')
  expect(t.saved().project).toBe(t.at('old/app'))
  await t.visit('new/clone')
  expect(t.saved().project).toBe(t.at('new/clone'))
})

test('a plain folder is followed, but not into an excluded directory', async () => {
  const t = await worked(({ at }) => rmSync(at('.git'), { recursive: true }))
  t.move('old/app', 'new/secret')
  await recogniseProject({ ...t.app, exclusion: { covers: () => true } }, t.at('new/secret'))
  expect(t.saved().project).toBe(t.at('old/app'))
  t.move('new/secret', 'new/open')
  await t.visit('new/open')
  expect(t.saved().project).toBe(t.at('new/open'))
})
