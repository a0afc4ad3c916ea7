import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { stateOf } from '../support/rewinding.ts'
import { type Sandbox, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { scratchRepository } from '../support/scratch-repository.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

const APPLY = ['restore', '--apply', '--agent', 'claude']

const write = ({ project }: Sandbox, path: string, text: string) => put(join(project, path), text)
const headOf = (machine: Sandbox) => machine.git('status', '--porcelain=v2', '--branch').match(/^# branch\.[oh].*/gm)
const treeOf = (machine: Sandbox) => ({ ...stateOf(machine.project), head: headOf(machine) })

/** Two clones of a bare remote. Since its last turn the laptop has a branch, a commit on it, and changes of each kind. */
async function workOnTheLaptop() {
  const [laptop, desk] = [sandbox(), sandbox()]
  const origin = join(laptop.home, 'origin.git')
  laptop.git('init', '-q', '--bare', origin)
  write(laptop, 'app.ts', 'first\n')
  laptop.git('add', '.')
  laptop.git('commit', '-qm', 'First')
  for (const machine of [laptop, desk]) {
    machine.git('remote', 'add', 'origin', origin)
    machine.git(machine === laptop ? 'push' : 'pull', '-q', 'origin', 'main')
    machine.program('claude')
  }
  claudeTranscript(laptop.home, laptop.project).turn('Mend the login', 'Half done')
  await laptop.json(['checkpoint'])
  laptop.git('switch', '-qc', 'fix/login')
  write(laptop, 'login.ts', 'committed\n')
  laptop.git('add', '.')
  laptop.git('commit', '-qm', 'Unpushed')
  write(laptop, 'app.ts', 'staged\n')
  laptop.git('add', '.')
  write(laptop, 'app.ts', 'unstaged\n')
  write(laptop, 'draft.md', 'untracked\n')
  return { laptop, desk }
}

async function exported(from: Sandbox, to: Sandbox) {
  const file = join(from.home, 'session.handshake')
  rmSync(file, { force: true })
  await from.json(['export', '-o', file])
  return (await to.run(['import', file])).stdout
}

async function pushed(from: Sandbox, to: Sandbox) {
  if (!existsSync(join(from.home, '.handshake/remote.key'))) {
    const url = join(from.home, 'sessions.git')
    from.git('init', '-q', '--bare', url)
    await from.json(['remote', 'set', url])
    await to.json(['remote', 'set', url, '--key', '-'], { input: (await from.run(['remote', 'key'])).stdout })
  }
  await from.json(['push'])
  return (await to.run(['pull'])).stdout
}

test.for([
  ['export and import', exported],
  ['push and pull', pushed],
] as const)('work goes to the desk and back in one command each way, by %s', async ([, send]) => {
  const { laptop, desk } = await workOnTheLaptop()
  expect(await send(laptop, desk)).toMatch(/handshake restore \w+ --apply/)
  const there = await desk.json([...APPLY, '--yes'])
  expect(there).toMatchObject({ mode: 'native', warnings: [], drift: { changed: [] } })
  expect(treeOf(desk)).toEqual(treeOf(laptop))

  write(laptop, 'draft.md', 'sent later\n')
  await send(laptop, desk)
  await desk.json([...APPLY, '--yes'])
  expect(treeOf(desk)).toEqual(treeOf(laptop))

  desk.git('commit', '-qam', 'At the desk')
  rmSync(join(desk.project, 'draft.md'))
  write(desk, 'login.ts', 'changed at the desk\n')
  await send(desk, laptop)

  write(laptop, 'app.ts', 'changed since\n')
  expect(await laptop.run([...APPLY, '--yes'])).toMatchObject({ code: 1, stderr: expect.stringContaining('"app.ts"') })
  write(laptop, 'app.ts', 'unstaged\n')
  const before = treeOf(laptop)
  const back = await laptop.json([...APPLY, '--yes'])
  expect(treeOf(laptop)).toEqual(treeOf(desk))
  await laptop.json(['rewind', back.applied.undoCheckpoint, '--yes'])
  expect(treeOf(laptop)).toEqual(before)
})

test('what the first machine changed after the other took its files stays, pushed or not', async () => {
  const { laptop, desk } = await workOnTheLaptop()
  await pushed(laptop, desk)
  write(laptop, 'draft.md', 'after sending\n')
  write(laptop, 'idea.md', 'after sending\n')
  await laptop.json(['push'])
  await laptop.json(['checkpoint'])
  await desk.json([...APPLY, '--yes'])
  write(desk, 'app.ts', 'at the desk\n')
  await pushed(desk, laptop)

  const before = treeOf(laptop)
  const refused = await laptop.run([...APPLY, '--yes'])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('of its own: "draft.md".') })
  expect(treeOf(laptop)).toEqual(before)
  write(laptop, 'draft.md', 'untracked\n')
  await laptop.json([...APPLY, '--yes'])
  const read = (path: string) => readFileSync(join(laptop.project, path), 'utf8')
  expect(['app.ts', 'idea.md'].map(read)).toEqual(['at the desk\n', 'after sending\n'])
})

test.for(['never applied', 'undone'])('work that was sent but %s is not replaced on the way back', async (how) => {
  const { laptop, desk } = await workOnTheLaptop()
  await exported(laptop, desk)
  const { applied } = await desk.json(how === 'undone' ? [...APPLY, '--yes'] : ['restore', '--agent', 'claude'])
  if (applied) await desk.json(['rewind', applied.undoCheckpoint, '--yes'])
  const own = claudeTranscript(desk.home, desk.project)
  own.turn('Something else', 'Done')
  write(desk, 'app.ts', 'at the desk\n')
  await exported(desk, laptop)
  const refused = await laptop.run([...APPLY, own.id, '--yes'])
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('of its own: "app.ts".') })
})

test('files that did not travel are no drift there, and are still here on the way back', async () => {
  const { laptop, desk } = await workOnTheLaptop()
  write(laptop, '.env', 'KEY=1\n')
  write(laptop, 'client/plan.md', 'private\n')
  put(join(laptop.home, '.handshake/config.toml'), `[capture]\nexclude = ["${laptop.project}/client"]`)
  await pushed(laptop, desk)
  const { nativeId, drift } = await desk.json([...APPLY, '--yes'])
  expect(drift.changed).toEqual([])
  expect(existsSync(join(desk.project, 'client'))).toBe(false)
  expect(JSON.stringify(await desk.json(['show', nativeId]))).not.toContain('Deleted since')
  write(desk, 'app.ts', 'at the desk\n')
  await pushed(desk, laptop)
  const { applied } = await laptop.json([...APPLY, '--yes'])
  expect(applied.changes).toEqual([{ path: 'app.ts', action: 'overwrite' }])
})

test('a session without files is not offered --apply, and a checkpoint made on it goes back', async () => {
  const [laptop, desk] = [sandbox(), sandbox()]
  const transcript = claudeTranscript(laptop.home, laptop.home)
  transcript.turn('A question', 'An answer')
  const file = join(laptop.home, 'file')
  await laptop.json(['export', transcript.id, '-o', file])
  for (const said of [await pushed(laptop, desk), (await desk.run(['import', file])).stdout])
    expect(said).toMatch(/handshake restore \w+\n/)

  const summary = 'Ask Ana, with DB_PASSWORD=heron-4411x'
  await desk.json(['checkpoint', transcript.id, '--summary', summary])
  for (const [from, to] of [
    [desk, laptop],
    [laptop, desk],
    [desk, laptop],
  ])
    await pushed(from, to)
  const notesOn = async (machine: Sandbox) => (await machine.json(['handoff', transcript.id])).notes
  expect(await notesOn(laptop)).toMatchObject([{ text: 'Ask Ana, with DB_PASSWORD=[REDACTED:password]' }])
  expect(await notesOn(desk)).toHaveLength(1)
})

test('it previews, leaves no word of drift, can be run twice, and is undone when the agent fails', async () => {
  const { laptop, desk } = await workOnTheLaptop()
  await exported(laptop, desk)
  const elsewhere = scratchRepository({ other: 'project' }).root
  const before = [treeOf(desk), desk.git('branch', '-v')]

  const plain = await desk.json(['restore', '--agent', 'claude'])
  expect(plain.warnings).toContainEqual(expect.stringContaining('--apply'))
  for (const dir of [desk.home, elsewhere])
    expect((await desk.run([...APPLY, '--yes', '--dir', dir])).stderr).toMatch(/not in a git repository|not a clone/)
  const unasked = await desk.run(APPLY)
  expect(unasked).toMatchObject({ code: 1, stderr: expect.stringMatching(/from main to fix\/login.*--yes/s) })
  expect(await desk.json([...APPLY, '--dry-run'])).toMatchObject({ warnings: [], applied: { undoCheckpoint: null } })

  chmodSync(put(join(desk.home, '.codex/sessions'), 'a file, where a folder is needed'), 0o600)
  desk.program('codex')
  const failed = await desk.run(['restore', '--apply', '--yes', '--agent', 'codex'])
  expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/back as they were.*--apply --brief/s) })
  expect([treeOf(desk), desk.git('branch', '-v')]).toEqual(before)

  const { nativeId, mode, applied } = await desk.json([...APPLY, '--yes'])
  expect([mode, applied.head.to.branch]).toEqual(['native', 'fix/login'])
  expect(JSON.stringify(await desk.json(['show', nativeId]))).not.toMatch(/(Modified|Deleted) since|branch changed/)
  expect(await desk.json(APPLY)).toMatchObject({ nativeId, applied: { changes: [], undoCheckpoint: null } })
  expect(readFileSync(join(desk.project, 'app.ts'), 'utf8')).toBe('unstaged\n')
})

test('in a terminal it asks for the session, the agent and leave, and then starts the agent on the branch', async () => {
  const { laptop, desk } = await workOnTheLaptop()
  await exported(laptop, desk)
  desk.program('claude', '#!/bin/sh\necho "agent on $(git branch --show-current)"\n')
  const { run, press, shows } = openTerminal(withOwnPath(desk))
  run('handshake restore --apply')
  await shows('Mend the login')
  press('Enter')
  await shows('Claude Code')
  press('Enter')
  await shows(/fix\/login, new at.*Apply\?/s)
  expect(desk.git('branch', '--list', 'fix/*')).toBe('')
  press('y')
  await shows(/To undo: handshake rewind \w+.*agent on fix\/login/s)
  expect(treeOf(desk)).toEqual(treeOf(laptop))
})
