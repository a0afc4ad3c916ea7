import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createHome, locateHome } from '../../packages/core/src/home.ts'
import { readChunk } from '../../packages/daemon/src/system/store/chunks.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { spool } from '../../packages/hooks/src/client/spool.ts'
import { ADDRESS, BLOB_KEY, cursorChat, LIMIT } from '../support/cursor-chats.ts'
import { eventually, runProgram, type Sandbox, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const settings = (box: Sandbox, name: string) => JSON.parse(readFileSync(join(box.home, name), 'utf8'))

function workedChat({ home, project }: Sandbox) {
  const chat = cursorChat(home, project)
  chat.prompt('Mend the login form')
  chat.reply('Testing', ['Shell', { command: 'npm test' }, '12 passing'])
  chat.reply('Mended')
  chat.end()
  return chat
}

test("setup keeps the user's entries, its hooks take a here-document, and each turn gets a checkpoint", async () => {
  const box = sandbox()
  const own = '{ "version": 1, "hooks": { "stop": [{ "command": "./chime.sh" }] } }\n'
  put(join(box.home, '.cursor/hooks.json'), own)
  put(join(box.home, '.cursor/mcp.json'), '{ "mcpServers": { "docs": { "url": "https://docs.example" } } }')
  await box.json(['setup', '--yes', '--no-service'])
  const { hooks } = settings(box, '.cursor/hooks.json')
  expect(hooks.stop).toEqual([{ command: './chime.sh' }, expect.objectContaining({ timeout: 5 })])
  expect(Object.keys(settings(box, '.cursor/mcp.json').mcpServers)).toEqual(['docs', 'handshake'])

  const chat = cursorChat(box.home, box.project)
  const fire = (event: string) =>
    runProgram('/bin/sh', ['-c', `${hooks[event].at(-1).command} <<'END'\n${chat.hook(event)}\nEND`], { env: box.env })
  await fire('sessionStart')
  for (const turn of [1, 2]) {
    chat.prompt(`Write part ${turn}`)
    put(join(box.project, 'part.txt'), `part ${turn}`)
    chat.reply('Written')
    chat.end()
    expect(await fire('stop')).toEqual({ code: 0, stdout: '', stderr: '' })
    await eventually(async () =>
      expect(JSON.stringify(await box.json(['log', chat.id])).match(/"kind":"response"/g)).toHaveLength(turn),
    )
  }
  expect((await box.json(['doctor'])).agents.find(({ name }) => name === 'cursor')).toMatchObject({
    hooks: 'installed',
    lastHookAt: expect.any(String),
    findings: [],
  })
  box.program('cursor-agent')
  expect((await box.run(['undo', '--yes'])).stderr).toMatch(/written from outside\.\nUse `handshake rewind`/)
  expect(readFileSync(join(box.project, 'part.txt'), 'utf8')).toBe('part 2')
  await box.json(['uninstall', '--yes'])
  expect(readFileSync(join(box.home, '.cursor/hooks.json'), 'utf8')).toBe(own)
})

test("Claude Code's hook takes Cursor's input as Cursor's, until Cursor has hooks of its own", async () => {
  const box = sandbox()
  workedChat(box).end(LIMIT)
  await box.run(['sync'])
  const chat = cursorChat(box.home, box.project)
  const fire = async (agent: string, payload: string) => (await box.run(['hook', agent], { input: payload })).stdout
  expect(JSON.parse(await fire('claude-code', chat.hook('sessionStart')))).toEqual({
    additional_context: expect.stringContaining('Mend the login form'),
  })
  chat.prompt('Go')
  chat.reply('Gone')
  await fire('claude-code', chat.hook('sessionEnd'))
  await eventually(async () =>
    expect(await box.json(['list'])).toMatchObject([{ nativeId: chat.id, status: 'stopped' }, { agent: 'cursor' }]),
  )

  mkdirSync(join(box.home, '.claude'))
  await box.json(['setup', '--yes', '--no-service'])
  const next = cursorChat(box.home, box.project).hook('sessionStart')
  expect([await fire('claude-code', next), await fire('cursor', next)]).toEqual(['', expect.stringContaining('login')])
  for (const _ of [1, 2, 3]) await fire('claude-code', cursorChat(box.home, box.project).hook('stop'))
  const { command } = settings(box, '.claude/settings.json').hooks.SessionStart[0].hooks[0]
  const withHereDocument = await runProgram('/bin/sh', ['-c', `${command} <<'END'\n${next}\nEND`], { env: box.env })
  expect(withHereDocument).toEqual({ code: 0, stdout: '', stderr: '' })
  const { agents } = await box.json(['doctor'])
  expect(agents.find(({ name }) => name === 'claude-code')).toMatchObject({ lastHookAt: null, sessions: 0 })
  expect(agents.filter(({ stall }) => stall)).toEqual([])
})

test("neither its key nor the user's address is anywhere in Handshake's home", async () => {
  const box = sandbox()
  const home = locateHome(box.env)
  const [chat, inEditor] = [workedChat(box), workedChat(box)]
  chat.keep()
  inEditor.keepInEditor({}, ['run_terminal_command_v2', { command: 'npm test' }, '12 passing'])
  inEditor.lines.unshift({ role: 'user', message: { content: `<user_info>${ADDRESS}</user_info>` } })
  inEditor.end()
  const secrets = new RegExp([ADDRESS, BLOB_KEY, Buffer.from(BLOB_KEY).toString('hex')].join('|'))
  const everything = () =>
    readdirSync(home.root, { recursive: true })
      .map((name) => join(home.root, name))
      .flatMap((path) => (statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'latin1') : []))
      .join('\n')

  createHome(home)
  spool(home, { agent: 'claude-code', time: Date.now(), payload: Buffer.from(chat.hook('stop')) })
  expect(everything()).toContain(chat.id)
  expect(everything()).not.toMatch(secrets)

  await box.run(['sync'])
  for (const input of [inEditor.hook('stop'), inEditor.hook('stop').slice(0, -1)])
    await box.run(['hook', 'cursor'], { input })
  expect(everything()).not.toMatch(secrets)
  await box.run(['daemon', 'stop'])
  expect(everything()).not.toMatch(secrets)

  // Raw records are compressed.
  const db = openDatabase(home.database)
  const raw = db.column('SELECT id FROM chunks').map((id) => readChunk(db, id).lines.toString())
  db.connection.close()
  expect(raw.filter((lines) => lines.includes('12 passing'))).toHaveLength(2)
  expect(raw.join()).not.toMatch(secrets)
})

test('a restore resumes a chat of its command line, and otherwise starts from the brief', async () => {
  const box = sandbox()
  const [chat, inEditor] = [workedChat(box), workedChat(box)]
  chat.keep()
  await box.run(['sync'])

  box.program('agent')
  expect(await box.run(['restore', chat.id, '--agent', 'cursor', '--json'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cursor-agent is not on PATH'),
  })
  expect((await box.run(['run', 'agent'])).stderr).toContain('There is no agent called "agent"')

  const real = put(join(box.home, '.local/share/cursor-agent/versions/1/cursor-agent'), '#!/bin/sh\necho "ran $*"\n')
  chmodSync(real, 0o755)
  rmSync(join(box.home, 'bin/agent'))
  symlinkSync(real, join(box.home, 'bin/agent'))
  expect(await box.json(['restore', chat.id, '--agent', 'cursor'])).toMatchObject({
    mode: 'resumed',
    command: ['agent', `--resume=${chat.id}`],
  })
  expect(await box.json(['restore', inEditor.id, '--agent', 'cursor'])).toMatchObject({
    mode: 'brief',
    command: ['agent', expect.stringContaining('.md')],
  })
  expect((await box.run(['run', 'agent', '--yes', '--', '-p', 'Hello'])).stdout).toBe('ran -p Hello\n')
})
