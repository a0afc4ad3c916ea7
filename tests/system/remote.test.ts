import { execFileSync } from 'node:child_process'
import { chmodSync, copyFileSync, existsSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { uuid } from '../support/ids.ts'
import { overHttp } from '../support/mcp-client.ts'
import { endProcess, eventually, type Sandbox, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const TOKEN = `ghp_${'a1B2c3'.repeat(6)}`

function emptyRemote(machine: Sandbox) {
  const url = join(machine.home, 'sessions.git')
  machine.git('init', '-q', '--bare', url)
  const git = (args: string[], input?: string) =>
    execFileSync('git', ['--git-dir', url, ...args], { env: machine.env, input, encoding: 'latin1' }).trim()
  const hook = (script: string) => chmodSync(put(join(url, 'hooks/pre-receive'), `#!/bin/sh\n${script}\n`), 0o755)
  return { url, git, hook }
}

async function twoMachines() {
  const [laptop, box] = [sandbox(), sandbox()]
  const remote = emptyRemote(laptop)
  await laptop.json(['remote', 'set', remote.url])
  await box.json(['remote', 'set', remote.url, '--key', '-'], { input: (await laptop.run(['remote', 'key'])).stdout })
  return { laptop, box, remote }
}

const sessionsOf = async (machine: Sandbox) => (await machine.http('/api/v1/sessions')).json()

async function wordsIn(machine: Sandbox, session: string) {
  const { messages } = await machine.json(['show', session])
  return wordsOf(messages)
}

const failure = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) })

test('a session travels redacted and in small steps, and the remote holds no plain text', async () => {
  const { laptop, box, remote } = await twoMachines()
  const transcript = claudeTranscript(laptop.home, laptop.project)
  transcript.turn(`Mend the zeppelin with ${TOKEN}`, 'Mended')
  for (let n = 0; n < 500; n++) transcript.turn(`Step ${uuid()}`, `Done ${uuid()}`)
  claudeTranscript(laptop.home, join(laptop.home, 'private')).turn('Not for others', 'No')
  await laptop.json(['sync'])
  put(join(laptop.home, '.handshake/config.toml'), '[capture]\nexclude = ["~/private"]')

  const first = await laptop.json(['push'])
  expect(first.sessions).toBe(1)
  expect(await laptop.json(['push'])).toMatchObject({ sessions: 0, bytes: 0 })
  transcript.turn('One more thing', 'Also done')
  expect((await laptop.json(['push'])).bytes).toBeLessThan(first.bytes / 10)

  const { sessions } = await box.json(['pull'])
  expect(sessions).toHaveLength(1)
  const words = await wordsIn(box, sessions[0])
  expect([words[0], words.at(-1)]).toEqual(['Mend the zeppelin with [REDACTED:github-token]', 'Also done'])
  expect(await box.json(['pull'])).toMatchObject({ sessions: [] })
  expect(await box.json(['push'])).toMatchObject({ sessions: 0 })

  const everything = remote.git(['cat-file', '--batch-all-objects', '--batch']) + remote.git(['for-each-ref'])
  for (const plain of ['zeppelin', transcript.id, sessions[0], laptop.home, 'claude']) {
    expect(everything).not.toContain(plain)
  }
  // Only in the commits, because a short host name turns up in ciphertext by chance.
  expect(remote.git(['log', '--all', '--format=raw'])).not.toContain(`@${hostname()}`)
  expect(everything.match(/^\w+ blob \d+\nage-encryption\.org\/v1\n/gm)).toHaveLength(3)
  expect(everything.match(/^\w+ blob /gm)).toHaveLength(3)
  expect(statSync(join(box.home, '.handshake/remote.key')).mode & 0o777).toBe(0o600)

  await box.run(['uninstall', '--purge', '--yes'])
  expect(existsSync(join(box.home, '.handshake'))).toBe(false)
})

test('concurrent pushes both land, and a session continued on two machines becomes two linked ones', async () => {
  const { laptop, box } = await twoMachines()
  const here = claudeTranscript(laptop.home, laptop.project)
  const parentUuid = here.turn('Start', 'Started')
  const there = claudeTranscript(box.home, box.project, { id: here.id, at: () => Date.now() + 60_000 })
  copyFileSync(here.path, there.path)
  here.turn('Go left', 'Went left')
  there.prompt('Go right', { parentUuid })
  there.reply('Went right')

  await Promise.all([laptop.json(['push']), box.json(['push'])])
  for (const machine of [laptop, box]) {
    const [pulled] = (await machine.json(['pull'])).sessions
    const sessions: { id: string }[] = await sessionsOf(machine)
    const endings = await Promise.all(sessions.map(async ({ id }) => (await wordsIn(machine, id)).at(-1)))
    expect(endings.sort()).toEqual(['Went left', 'Went right'])
    const lineage = await (await machine.http(`/api/v1/lineage?session=${pulled}`)).text()
    for (const { id } of sessions.filter(({ id }) => id !== pulled)) expect(lineage).toContain(id)
  }
})

test('project contexts merge, though the project lives elsewhere on each machine', async () => {
  const { laptop, box } = await twoMachines()
  for (const [machine, todo] of [
    [laptop, 'Oil the hinges'],
    [box, 'Paint the door'],
  ] as const) {
    machine.git('remote', 'add', 'origin', 'https://example.com/me/app.git')
    claudeTranscript(machine.home, machine.project).turn('Hello', 'Hi')
    await machine.json(['sync'])
    await (await overHttp(machine)).call('session_save_handoff', { project: machine.project, open_todos: [todo] })
    expect((await machine.json(['push'])).contexts).toBeGreaterThan(0)
  }
  for (const machine of [laptop, box]) {
    await machine.json(['pull'])
    const { stdout } = await machine.run(['context', 'show'])
    for (const todo of ['Oil the hinges', 'Paint the door']) expect(stdout).toContain(todo)
  }
})

test("a missing key, a wrong key and the project's own remote are refused, and change nothing", async () => {
  const [laptop, box] = [sandbox(), sandbox()]
  const [remote, another] = [emptyRemote(laptop), emptyRemote(box)]
  const keyFile = join(box.home, '.handshake/remote.key')
  await laptop.json(['remote', 'set', remote.url])
  const refs = remote.git(['for-each-ref'])

  expect(await box.run(['push'])).toMatchObject(failure('remote set URL'))
  expect(await box.run(['remote', 'set', remote.url])).toMatchObject(failure('handshake remote key'))
  expect(await box.run(['remote', 'set', remote.url, '--key', '-'], { input: 'x' })).toMatchObject(
    failure('not an age'),
  )
  expect(existsSync(keyFile)).toBe(false)

  box.git('remote', 'add', 'origin', another.url)
  expect(await box.run(['remote', 'set', another.url])).toMatchObject(failure("project's own remote"))
  await box.json(['remote', 'set', another.url, '--force'])
  const key = readFileSync(keyFile, 'utf8')
  expect(await box.run(['remote', 'set', remote.url])).toMatchObject(failure('a key that this machine does not have'))
  const withKey = ['remote', 'set', remote.url, '--key', join(laptop.home, '.handshake/remote.key')]
  expect(await box.run(withKey)).toMatchObject(failure('never overwrites'))

  expect(readFileSync(keyFile, 'utf8')).toBe(key)
  expect(await box.json(['remote'])).toMatchObject({ url: another.url })
  expect(remote.git(['for-each-ref'])).toBe(refs)
})

test('being offline, a rejected push, a kill midway and a lost branch lose nothing', async () => {
  const { laptop, box, remote } = await twoMachines()
  const transcript = claudeTranscript(laptop.home, laptop.project)
  transcript.turn('One', 'Uno')

  renameSync(remote.url, `${remote.url}.away`)
  expect(await laptop.run(['push'])).toMatchObject(failure('could not be reached'))
  renameSync(`${remote.url}.away`, remote.url)
  remote.hook('exit 1')
  expect(await laptop.run(['push'])).toMatchObject(failure('did not take the push'))
  remote.hook('')
  await laptop.json(['push'])

  // The remote takes this push, but the daemon never learns of it.
  transcript.turn('Two', 'Dos')
  const { branch } = await laptop.json(['remote'])
  const [before, pid] = [remote.git(['rev-parse', branch]), laptop.daemon()?.pid]
  remote.hook(`kill -9 ${pid}`)
  expect(await laptop.run(['push'])).toMatchObject({ code: 1 })
  await endProcess(pid)
  await eventually(() => expect(remote.git(['rev-parse', branch])).not.toBe(before))
  remote.hook('')
  transcript.turn('Three', 'Tres')
  await laptop.json(['push'])
  const [session] = (await box.json(['pull'])).sessions
  expect(await wordsIn(box, session)).toEqual(['One', 'Uno', 'Two', 'Dos', 'Three', 'Tres'])

  remote.git(['update-ref', '-d', `refs/heads/${branch}`])
  rmSync(join(laptop.home, '.handshake/remote.git'), { recursive: true })
  expect(await laptop.json(['push'])).toMatchObject({ sessions: 1 })
  await box.json(['pull'])
  expect(await sessionsOf(box)).toMatchObject([{ id: session }])
})

test('a damaged file costs only itself, and a fresh push replaces it and drops what was forgotten', async () => {
  const { laptop, box, remote } = await twoMachines()
  const transcripts = ['Alpha', 'Beta', 'Gamma'].map((word, index) => {
    // Sessions are pushed in the order of their starts, so the first file is Alpha's.
    const transcript = claudeTranscript(laptop.home, laptop.project, { at: () => Date.now() - (3 - index) * 60_000 })
    transcript.turn(word, 'Yes')
    return transcript
  })
  await laptop.json(['push'])
  const { branch } = await laptop.json(['remote'])
  const junk = remote.git(['hash-object', '-w', '--stdin'], 'junk')
  const tree = remote.git(['mktree'], remote.git(['ls-tree', branch]).replace(/[0-9a-f]{40}/, junk))
  remote.git(['update-ref', `refs/heads/${branch}`, remote.git(['commit-tree', '-m', 'Damage', tree])])

  for (let pulls = 0; pulls < 2; pulls++) expect(await box.run(['pull'])).toMatchObject(failure('1 file could not'))
  expect(await sessionsOf(box)).toHaveLength(2)

  await laptop.json(['forget', String(transcripts[2]?.id), '--yes'])
  expect(await laptop.json(['push', '--fresh'])).toMatchObject({ sessions: 2 })
  expect(remote.git(['rev-list', '--count', branch])).toBe('1')
  await box.json(['forget', String(transcripts[1]?.id), '--yes'])
  expect(await box.json(['pull'])).toMatchObject({ failures: [] })
  expect(await sessionsOf(box)).toHaveLength(2)
})

test("ssh is told never to ask, and gets the agent of the caller's shell", async () => {
  const machine = sandbox()
  const seen = join(machine.home, 'seen')
  machine.program('ssh', `#!/bin/sh\necho "$SSH_AUTH_SOCK $*" > ${seen}\nexit 255\n`)
  await machine.json(['daemon', 'start'])

  const result = await machine.run(['remote', 'set', 'host.invalid:s.git'], { env: { SSH_AUTH_SOCK: 'my-agent' } })
  expect(result).toMatchObject(failure('could not be reached'))
  expect(readFileSync(seen, 'utf8')).toMatch(/^my-agent .*BatchMode=yes/)
})
