import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { endProcess, eventually, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const SETUP = ['setup', '--yes']
const UNINSTALL = ['uninstall', '--yes']
const SETTINGS = '\uFEFF{\r\n\t// mine\r\n\t"model": "opus", /* best */\r\n\t"hooks": {"Stop": [ ]}\r\n}'

function withAgents() {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'opencode']) box.program(name)
  const at = (path) => join(box.home, path)
  return {
    ...box,
    at,
    read: (path) => fs.readFileSync(at(path), 'utf8'),
    /** Everything in the home that is not Handshake's own, with the content of files. */
    tree: () =>
      Object.fromEntries(
        fs
          .readdirSync(box.home, { recursive: true })
          .filter((path) => !/^(\.handshake|app|bin)\b/.test(path))
          .map((path) => [path, fs.statSync(at(path)).isFile() ? fs.readFileSync(at(path), 'latin1') : 'folder']),
      ),
  }
}

test('a dry run shows the plan, writes nothing and starts nothing', async () => {
  const box = withAgents()
  const { code, stdout } = await box.run(['setup', '--dry-run'])
  expect(code).toBe(0)
  for (const path of ['.claude/settings.json', '.codex/hooks.json', '.config/opencode/plugins/handshake.js']) {
    expect(stdout).toContain(`create ~/${path}`)
  }
  expect(stdout).not.toMatch(/hermes|gemini|copilot|qwen|kilo|cursor/i)
  expect(box.tree()).toEqual({})
  expect(fs.existsSync(box.at('.handshake'))).toBe(false)
})

test('without a terminal or --yes, nothing is changed', async () => {
  const box = withAgents()
  expect(await box.run(['setup'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') })
  expect(box.tree()).toEqual({})

  await box.json(SETUP)
  const installed = box.tree()
  expect(await box.run(['uninstall'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') })
  expect(box.tree()).toEqual(installed)
})

test('a second run changes nothing and leaves the daemon alone', async () => {
  const box = withAgents()
  put(box.at('.claude/settings.json'), SETTINGS)
  const first = await box.json(SETUP)
  expect(first.agents.find(({ name }) => name === 'codex').steps).toEqual([expect.stringContaining('trust')])
  const state = () => [box.tree(), fs.statSync(box.at('.claude/settings.json')).mtimeMs, box.daemon().pid]
  const before = state()

  expect(await box.json(['setup'])).toMatchObject({ changed: false, backups: [] })
  expect(state()).toEqual(before)
})

test('uninstall gives back every byte, and removes the files and folders that only setup made', async () => {
  const box = withAgents()
  put(box.at('.claude/settings.json'), SETTINGS)
  put(box.at('.codex/config.toml'), '# mine\n')
  const before = box.tree()

  const { backups } = await box.json(SETUP)
  expect(backups.map((path) => fs.readFileSync(path, 'utf8'))).toEqual([SETTINGS, '# mine\n'])
  expect(box.read('.claude/settings.json')).toContain('\uFEFF{\r\n\t// mine\r\n\t"model": "opus", /* best */\r\n')
  expect(box.read('.codex/config.toml')).toMatch(/^# mine\n\n\[mcp_servers.handshake]\n/)

  await box.json(UNINSTALL)
  expect(box.tree()).toEqual(before)
  expect(box.daemon()).toBeUndefined()
  expect(fs.existsSync(box.at('.handshake/sessions.db'))).toBe(true)
})

test('uninstall keeps what the user added since, even across a later setup', async () => {
  const box = withAgents()
  await box.json(SETUP)
  const mine = { hooks: [{ type: 'command', command: 'say done' }] }
  const settings = JSON.parse(box.read('.claude/settings.json'))
  settings.hooks.Stop.push(mine)
  delete settings.hooks.SessionEnd
  put(box.at('.claude/settings.json'), JSON.stringify({ ...settings, model: 'opus' }, null, 2))
  put(box.at('.config/opencode/plugins/mine.js'), '')

  await box.json(SETUP)
  await box.json(UNINSTALL)
  expect(JSON.parse(box.read('.claude/settings.json'))).toEqual({ hooks: { Stop: [mine] }, model: 'opus' })
  expect(fs.readdirSync(box.at('.config/opencode/plugins'))).toEqual(['mine.js'])
})

test('uninstall still finds its additions after the home was deleted', async () => {
  const box = withAgents()
  put(box.at('.claude/settings.json'), '{\n  "model": "opus"\n}\n')
  await box.json(SETUP)
  await endProcess(box.daemon().pid)
  fs.rmSync(box.at('.handshake'), { recursive: true })

  await box.json(UNINSTALL)
  expect(box.read('.claude/settings.json')).toBe('{\n  "model": "opus"\n}\n')
  expect(JSON.stringify(box.tree())).not.toContain('handshake')
})

test('a symlinked settings file stays a link and keeps its mode', async () => {
  const box = withAgents()
  fs.chmodSync(put(box.at('dotfiles/claude.json'), '{}\n'), 0o664)
  fs.mkdirSync(box.at('.claude'))
  fs.symlinkSync('../dotfiles/claude.json', box.at('.claude/settings.json'))

  for (const command of [SETUP, UNINSTALL]) {
    await box.json(command)
    expect(box.read('dotfiles/claude.json').includes('handshake')).toBe(command === SETUP)
    expect(fs.readlinkSync(box.at('.claude/settings.json'))).toBe('../dotfiles/claude.json')
    expect(fs.statSync(box.at('dotfiles/claude.json')).mode & 0o777).toBe(0o664)
  }
})

test.each([
  ['.codex/hooks.json', '{\n"hooks": {', 'line 2'],
  ['.codex/hooks.json', Buffer.from('\uFEFF{}', 'utf16le'), 'not UTF-8'],
  ['.codex/config.toml', 'a = 1\nb =', 'line 2'],
  ['.claude.json', '{"mcpServers": []}', 'not an object'],
  ['.config/opencode/plugins/handshake.js', '// my own', 'did not write it'],
])('a %s that cannot be edited stops setup before any change (%#)', async (path, content, reason) => {
  const box = withAgents()
  put(box.at(path), content)
  const before = box.tree()
  const { code, stderr } = await box.run(SETUP)
  expect(code).toBe(1)
  expect(stderr).toContain(path)
  expect(stderr).toContain(reason)
  expect(box.tree()).toEqual(before)

  await box.json(UNINSTALL)
  expect(box.tree()).toEqual(before)
})

test("a user's own server and skill stay, and the skill moves out of the way of a later one", async () => {
  const box = withAgents()
  const servers = '{"mcp": {"handshake": {"type": "local", "command": ["mine"]}}}'
  put(box.at('.config/opencode/opencode.json'), servers)
  put(box.at('.config/opencode/opencode.jsonc'), '{}')
  await box.json(SETUP)
  put(box.at('.config/opencode/commands/handoff.md'), 'mine')

  const { agents } = await box.json(SETUP)
  expect(agents.find(({ name }) => name === 'opencode')).toMatchObject({
    notes: expect.arrayContaining([expect.stringContaining('handshake-handoff')]),
    steps: [expect.stringContaining('MCP server called handshake')],
  })
  expect(
    Object.keys(box.tree())
      .filter((path) => /skills\/[^/]+$/.test(path))
      .sort(),
  ).toEqual(['.claude/skills/handshake-handoff', '.codex/skills/handoff', '.config/opencode/skills/handshake-handoff'])
  expect(await box.json(['doctor'])).toMatchObject({ ok: true })

  await box.json(UNINSTALL)
  expect(box.tree()).toEqual({
    '.config': 'folder',
    '.config/opencode': 'folder',
    '.config/opencode/commands': 'folder',
    '.config/opencode/commands/handoff.md': 'mine',
    '.config/opencode/opencode.json': servers,
    '.config/opencode/opencode.jsonc': '{}',
  })
})

test('only agents that are there, or named, are set up', async () => {
  const box = sandbox()
  box.program('codex')
  fs.mkdirSync(join(box.home, '.claude'))
  const names = async (...args) => (await box.json(['setup', '--dry-run', ...args])).agents.map(({ name }) => name)
  expect(await names()).toEqual(['claude-code', 'codex'])
  expect(await names('--agent', 'Claude')).toEqual(['claude-code'])
  expect(await box.run([...SETUP, '--agent', 'opencode'])).toMatchObject({ code: 1 })
  expect(await box.run([...SETUP, '--agent', 'clippy'])).toMatchObject({ code: 2 })
})

test('moved settings are honoured and remembered, and uninstall finds them without the variables', async () => {
  const box = withAgents()
  await box.json(['daemon', 'start'])
  const { pid } = box.daemon()
  const env = { CLAUDE_CONFIG_DIR: box.at('c'), CODEX_HOME: box.at('x'), XDG_CONFIG_HOME: box.at('o') }
  await box.json(SETUP, { env: { ...env, ANTHROPIC_API_KEY: 'secret' } })

  expect(Object.keys(box.tree())).toEqual(
    expect.arrayContaining([
      'c/settings.json',
      'c/.claude.json',
      'c/skills/handoff/SKILL.md',
      'x/config.toml',
      'x/hooks.json',
      'o/opencode/plugins/handshake.js',
    ]),
  )
  expect(JSON.parse(box.read('.handshake/environment.json'))).toEqual({ ...env, PATH: box.env.PATH })
  expect(box.daemon().pid).not.toBe(pid)
  await box.json(UNINSTALL)
  expect(box.tree()).toEqual({})
})

test('hooks and plugin reach a home with an awkward name, with no help from PATH or variables', async () => {
  const box = withAgents()
  const env = { HANDSHAKE_HOME: box.at(`it's "my" $HOME; \`x\` 100%`) }
  const fired = async () => (await box.json(['doctor'], { env })).agents.filter(({ lastHookAt }) => lastHookAt)
  try {
    await box.json(SETUP, { env })
    const { command } = JSON.parse(box.read('.claude/settings.json')).hooks.Stop[0].hooks[0]
    const input = '{"session_id":"0199aaaa-0000-7000-8000-000000000099","hook_event_name":"SessionStart"}'
    const bare = { HOME: box.home, HANDSHAKE_ADDR: box.env.HANDSHAKE_ADDR }
    expect(await runProgram('/bin/sh', ['-c', command], { env: bare, input })).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    })

    const host = `const { Handshake } = await import(process.argv[1])
      const plugin = await Handshake({ directory: '/' })
      await plugin.event({ event: { type: 'session.idle', properties: { sessionID: 'ses_1' } } })
      await plugin.dispose()`
    const plugin = put(box.at('plugin.mjs'), box.read('.config/opencode/plugins/handshake.js'))
    execFileSync(process.execPath, ['--input-type=module', '-e', host, plugin], { env: bare })

    await eventually(async () => expect((await fired()).map(({ name }) => name)).toEqual(['claude-code', 'opencode']))
    expect(await box.json(SETUP, { env })).toMatchObject({ changed: false })
  } finally {
    await box.run(['daemon', 'stop'], { env })
  }
})

test('--purge deletes the home', async () => {
  const box = withAgents()
  put(box.at('.claude/settings.json'), '{}')
  await box.json(SETUP)
  expect(await box.json([...UNINSTALL, '--purge'])).toMatchObject({ kept: [] })
  expect(fs.existsSync(box.at('.handshake'))).toBe(false)
})

test("--purge leaves whatever is not Handshake's", async () => {
  const box = withAgents()
  const theirs = ['backups/photos.tar', 'logs/app.log', 'notes.txt']
  for (const path of theirs) put(box.at(`.handshake/${path}`), 'mine')
  await box.json(SETUP)
  expect(await box.json([...UNINSTALL, '--purge'])).toMatchObject({ kept: ['backups', 'logs', 'notes.txt'] })
  for (const path of theirs) expect(box.read(`.handshake/${path}`)).toBe('mine')

  put(box.at('project/config.toml'), 'mine')
  await box.json([...UNINSTALL, '--purge'], { env: { HANDSHAKE_HOME: box.at('project') } })
  expect(box.read('project/config.toml')).toBe('mine')
})
