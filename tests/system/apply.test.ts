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
