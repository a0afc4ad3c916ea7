import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository, script, worktreeAt } from '../../../../../tests/support/scratch-repository.ts'
import { openDatabase } from '../../system/store/database.ts'
import { addLane, setLaneBase } from '../../system/store/lanes.ts'
import { openSession, updateSession } from '../../system/store/sessions.ts'
import { isFinished, progressOf } from './progress.ts'
import { createLaneWatch } from './watch.ts'

const LINES = '1\n2\n3\n4\n5\n6\n7\n8\n9\n'

/** A project, and lanes as the daemon records them. Its git notes each call, and hangs while `hang` exists. */
function project() {
  const main = scratchRepository({ 'a.txt': LINES })
  const [db, bin] = [openDatabase(':memory:'), scratchFolder()]
  const [calls, hang] = [join(bin, 'calls'), join(bin, 'hang')]
  const wrapper = `echo >> ${calls}\nwhile [ -e ${hang} ]; do sleep 0.1; done\nPATH='${process.env.PATH}' exec git "$@"`
  script(join(bin, 'git'), wrapper)
  const env = { ...process.env, PATH: `${bin}:${process.env.PATH}` }
  const watch = createLaneWatch({ db, env, log: pino({ enabled: false }) })

  function lane(name: string, { recorded = true } = {}) {
    const worktree = join(scratchFolder(), name)
    main.git('worktree', 'add', '-q', '-b', name, worktree)
    const session = { ...openSession(db, 'codex', name, Date.now()), cwd: worktree, project: main.root }
    updateSession(db, session)
    const { id } = session
    addLane(db, { id, name, tool: 'codex', mode: null, branch: name, worktree, createdAt: Date.now(), endedAt: null })
    if (recorded)
      setLaneBase(db, id, { start: main.git('rev-parse', 'HEAD'), target: main.git('branch', '--show-current') })
    async function seen(fresh = true, patience = 600_000) {
      const all = await watch.look(fresh, patience)
      const own = all.find((each) => each.lane.id === id)
      return { ...progressOf(own, all), finished: isFinished(own), paths: own.work?.committed.paths }
    }
    return { ...worktreeAt(worktree), seen }
  }
  return { ...main, lane, watch, hang, calls: () => readFileSync(calls, { flag: 'a+' }).length }
}

test.for([true, false])("only a lane's own work counts, however its target moves (recorded: %s)", async (recorded) => {
  const main = project()
  main.git('switch', '-qc', 'dev')
  main.commit({ 'dev.txt': '' })
  const lane = main.lane('login', { recorded })
  expect(await lane.seen()).toMatchObject({ unmerged: null, finished: false })
  lane.commit({ 'login.js': '' })
  lane.write('notes.txt', '')
  const own = { paths: ['login.js'], unmerged: { target: 'dev', files: 2, uncommitted: 1 } }
  main.git('commit', '-q', '--amend', '-m', 'Reworded')
  expect(await lane.seen()).toMatchObject(own)
  main.commit({ 'later.txt': '' })
  lane.git('merge', '-q', '--no-edit', 'dev')
  expect(await lane.seen()).toMatchObject(own)
  main.commit({ 'latest.txt': '' })
  lane.git('rebase', '-q', 'dev')
  expect(await lane.seen()).toMatchObject(own)
})

test.for([
  ['a merge', ['merge', '--no-edit', 'login']],
  ['a squash', ['merge', '--squash', 'login']],
  ['a rebase', ['cherry-pick', 'main..login']],
] as const)('a lane is finished by %s, though its file is edited before and after', async ([, command]) => {
  const main = project()
  const lane = main.lane('login')
  lane.commit({ 'a.txt': LINES.replace('1', 'one') })
  lane.commit({ 'a.txt': LINES.replace('1', 'uno') })
  main.commit({ 'a.txt': LINES.replace('9', 'nine') })
  expect(await lane.seen()).toMatchObject({ unmerged: { commits: 2 }, finished: false })
  main.git(...command)
  main.commit()
  main.commit({ 'a.txt': 'rewritten\n' })
  expect(await lane.seen()).toMatchObject({ unmerged: null, finished: true })
  lane.commit({ 'more.txt': '' })
  expect((await lane.seen()).finished).toBe(false)
})

test("commits count that the worktree has left behind on the lane's branch", async () => {
  const lane = project().lane('login')
  lane.commit({ 'login.js': '' })
  lane.git('switch', '-q', '--detach', 'HEAD~')
  expect(await lane.seen()).toMatchObject({ unmerged: { commits: 1 }, finished: false })
})

test('work outlives its worktree, and overlaps until its branch is deleted', async () => {
  const main = project()
  const [one, two] = [main.lane('one'), main.lane('two')]
  one.commit({ 'a.txt': 'one\n', 'b.txt': '' })
  two.write('a.txt', 'two\n')
  main.git('worktree', 'remove', one.root)
  expect((await two.seen()).overlaps).toEqual([{ lane: 'one', files: ['a.txt'], count: 1 }])
  main.git('branch', '-D', 'one')
  expect([(await one.seen()).finished, (await two.seen()).overlaps]).toEqual([true, []])
})

test('polling runs no git, and a repository that hangs or has gone fails nothing', async () => {
  vi.useFakeTimers({ toFake: ['performance'] })
  onTestFinished(() => void vi.useRealTimers())
  const main = project()
  expect([await main.watch.look(true), main.calls()]).toEqual([[], 0])
  const lane = main.lane('login')
  lane.write('new.txt', '')
  const known = await lane.seen()
  const calls = main.calls()
  expect([await lane.seen(false), main.calls()]).toEqual([known, calls])

  script(main.hang, '')
  expect(await lane.seen(true, 10)).toEqual(known)
  rmSync(main.hang)
  rmSync(main.root, { recursive: true })
  await expect.poll(async () => (await lane.seen()).unmerged, { timeout: 30_000 }).toBeNull()
})
