import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, readFileSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readToken } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { clockedSandbox, HOUR } from '../support/clocked.ts'
import { alterDatabase, relocate, rename } from '../support/format-changes.ts'
import { uuid } from '../support/ids.ts'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { AGENTS, type Talker } from '../support/talkers.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

const MINUTE = 60_000
const DAY = 24 * HOUR
const all = (cause: string, names = AGENTS) => Object.fromEntries(names.map((name) => [name, cause]))

/** Agents that were saved well a moment ago. The clock starts in the past, so that no database's file lags behind it. */
async function afterHealthyUse(names = AGENTS) {
  const box = clockedSandbox([])
  box.jump(-20 * DAY)
  const now = () => Date.now() + Number(readFileSync(join(box.home, 'clock'), 'utf8'))
  let daemon = box.start()

  function talk(talker: Talker, turns: number) {
    for (let turn = 0; turn < turns; turn++) {
      box.jump(MINUTE)
      talker.prompt(`ask ${turn}`)
      box.jump(1000)
      talker.reply(`answer ${turn}`)
    }
    return talker
  }
  const scene = {
    ...box,
    now,
    talk,
    converse: (turns: number, among = names) => among.map((name) => talk(box.begin(name), turns)),
    hook: (agent: string, payload: object) => daemon.hook(agent, payload, now()),
    /** Hooks that end some turns, whatever is on disk. */
    async announce({ agent, hooks }: Pick<Talker, 'agent' | 'hooks'>, turns: number, change: object = {}) {
      for (let turn = 0; turn < turns; turn++) {
        box.jump(1000)
        await scene.hook(agent, { ...hooks.prompt, ...change })
        await scene.hook(agent, { ...hooks.response, ...change })
      }
    },
    async whileDown(change: () => unknown) {
      await daemon.end('SIGTERM')
      await change()
      daemon = box.start()
      await daemon.call('import')
    },
    /** The cause for each agent that has stalled, a little later. */
    async stalls(later = MINUTE) {
      box.jump(later)
      const { stalls = [] } = await daemon.call('sync', {})
      return Object.fromEntries(stalls.map(({ agent, cause }) => [agent, cause]))
    },
    touch: (path: string) => utimesSync(path, now() / 1000, now() / 1000),
    async setUp(...options: string[]) {
      await scene.whileDown(async () => {
        await box.json(['setup', '--yes', '--no-service', ...options])
        await box.json(['daemon', 'stop'])
        scene.touch(locateHome(box.env).ledger)
      })
    },
  }
  const healthy = scene.converse(1)
  for (const talker of healthy) await scene.announce(talker, 1)
  expect(await scene.stalls()).toEqual({})
  return { ...scene, healthy }
}

/** The same hooks, about a session that has no transcript. */
function unwritten({ agent, id, hooks }: Talker) {
  return { agent, hooks: JSON.parse(JSON.stringify(hooks).replaceAll(id.slice(0, 8), uuid().slice(0, 8))) }
}

/** Installs the hooks of all six. Those that need approval have it until the file `trust` says otherwise. */
async function withHooks() {
  const box = await afterHealthyUse()
  for (const { executable } of agents) box.program(executable, '#!/bin/sh\necho 1.0.0\n')
  put(join(box.home, '.hermes/config.yaml'), 'hooks_auto_accept: true\n')
  await box.setUp()
  const { command } = JSON.parse(readFileSync(join(box.home, '.codex/hooks.json'), 'utf8')).hooks.Stop[0].hooks[0]
  const trust = (trustStatus: string) =>
    put(
      join(box.home, 'trust'),
      toLines([{ id: 2, result: { data: [{ hooks: [{ command, enabled: true, trustStatus }] }] } }]),
    )
  trust('trusted')
  box.program('codex', `#!/bin/sh\nread line; echo '{"id":1,"result":{}}'; read line; read line; cat "$HOME/trust"`)
  return { ...box, trust }
}

describe('every agent is reported, until a reply of its is saved again, when', () => {
  test('its hooks name a session that never appears, across a restart too', async () => {
    const box = await afterHealthyUse()
    for (const talker of box.healthy) await box.announce(unwritten(talker), 3)
    expect(await box.stalls()).toEqual(all('turns'))
    await box.whileDown(() => {})
    const labels = agents.filter(({ name }) => AGENTS.includes(name)).map(({ label }) => label)
    expect((await box.run(['list'])).stderr).toContain(`${labels.join(', ')} are in use`)
    box.converse(1)
    expect(await box.stalls()).toEqual({})
  })

  test('the turns of a saved session bring no record', async () => {
    const box = await afterHealthyUse()
    for (const talker of box.healthy) await box.announce(talker, 4)
    expect(await box.stalls()).toEqual(all('turns'))
    expect(await box.stalls(8 * DAY), 'once the agents are idle').toEqual({})
  })

  test('its sessions go to other files or tables, and no hook says so', async () => {
    const box = await afterHealthyUse()
    await box.whileDown(() => {
      for (const talker of box.converse(2)) relocate(box.home, talker)
    })
    expect(await box.stalls()).toEqual(all('store'))
    box.converse(1)
    expect(await box.stalls()).toEqual({})
  })

  test('a session goes on in a new table while the old ones stay frozen', async () => {
    const names = ['opencode', 'hermes']
    const box = await afterHealthyUse(names)
    const upgradedAt = box.now()
    await box.whileDown(() => {
      for (const talker of box.healthy) box.talk(talker, 2)
      const frozen = { opencode: `time_created > ${upgradedAt}`, hermes: `timestamp > ${upgradedAt / 1000}` }
      for (const name of names) {
        const copy = ({ messages }) =>
          `CREATE TABLE entry_v9 AS SELECT * FROM ${messages}; DELETE FROM ${messages} WHERE ${frozen[name]}`
        alterDatabase(box.home, name, copy)
      }
    })
    expect(await box.stalls()).toEqual(all('store', names))
  })

  test.for([
    { what: 'none of its messages', roles: ['user', 'assistant'], turns: 5 },
    { what: 'none of its replies', roles: ['assistant'], turns: 4 },
    { what: 'none of its prompts', roles: ['user'], turns: 3 },
  ])('$what are understood', async ({ roles, turns }) => {
    const box = await afterHealthyUse()
    await box.whileDown(() => {
      for (const talker of box.converse(turns)) rename(box.home, talker, roles)
    })
    expect(await box.stalls()).toEqual(all('records'))
    box.converse(1)
    expect(await box.stalls()).toEqual({})
  })

  test('a hook ends a single turn of which nothing is understood', async () => {
    const box = await afterHealthyUse()
    let talkers: Talker[] = []
    await box.whileDown(() => {
      talkers = box.converse(1)
      for (const talker of talkers) rename(box.home, talker, ['user', 'assistant'])
    })
    expect(await box.stalls(), 'while it may be bookkeeping before a first prompt').toEqual({})
    for (const talker of talkers) await box.announce(talker, 1)
    expect(await box.stalls()).toEqual(all('records'))
    box.converse(1)
    expect(await box.stalls()).toEqual({})
  })
})

test('the first turn that goes to another file is reported by the next `list`', async () => {
  const box = await afterHealthyUse(['claude-code'])
  const moved = unwritten(box.healthy[0])
  const path = join(dirname(box.healthy[0].path), `${moved.hooks.response.session_id}.log`)
  box.touch(put(path, '{"role":"assistant"}\n'))
  await box.announce(moved, 1)
  await eventually(async () => expect((await box.run(['list'])).stderr).toContain('is in use but not being saved'))
})

test('every agent whose hooks have stopped reporting is reported until the next hook, and sync still succeeds', async () => {
  const box = await withHooks()
  for (const talker of box.converse(1)) await box.announce(talker, 1)
  box.jump(MINUTE)
  for (let run = 0; run < 4; run++) box.converse(1)
  box.converse(3)
  expect(await box.stalls(), 'after runs with --bare or --pure').toEqual({})

  const latest = box.converse(2)
  expect(await box.stalls()).toEqual(all('hooks'))
  expect(await box.run(['sync'])).toMatchObject({ code: 0, stderr: expect.stringContaining('stopped reporting') })
  box.trust('modified')
  expect(await box.stalls(), 'while Codex awaits approval').not.toHaveProperty('codex')
  for (const talker of latest) await box.announce(talker, 1)
  expect(await box.stalls()).toEqual({})
})

test('hooks that have never reported are given an hour, and forever where they need approval', async () => {
  const box = await withHooks()
  for (let run = 0; run < 2; run++) box.converse(2)
  expect(await box.stalls(HOUR), 'of agents that were open during setup').toEqual({})
  for (let run = 0; run < 2; run++) box.converse(2)
  expect(await box.stalls()).toEqual(all('hooks', ['claude-code', 'gemini', 'pi', 'copilot', 'qwen', 'opencode']))
})

test('a session that goes on in lines that cannot be read is reported', async () => {
  const box = await afterHealthyUse(['claude-code', 'codex', 'gemini', 'pi'])
  for (const { path } of box.healthy) {
    appendFileSync(path, 'ZW5jcnlwdGVk\n'.repeat(10))
    box.touch(path)
  }
  expect(await box.stalls()).toEqual(all('records', ['claude-code', 'codex', 'gemini', 'pi']))
})

test('a rising share of unknown records is reported while prompts and replies are read, until it is old news', async () => {
  const box = await afterHealthyUse(['claude-code'])
  function sessionWith(unknown: number) {
    const [talker] = box.converse(1)
    appendFileSync(talker.path, toLines(Array(unknown).fill({ type: 'tool-step' })))
    box.talk(talker, 1)
  }
  sessionWith(29)
  expect(await box.stalls()).toEqual({})
  sessionWith(30)
  expect(await box.stalls()).toEqual({ 'claude-code': 'share' })
  expect((await box.run(['list'])).stderr).toContain('Most new records of Claude Code are not understood.')
  expect(await box.run(['sync'])).toMatchObject({ code: 0 })

  box.jump(8 * DAY)
  sessionWith(30)
  expect(await box.stalls()).toEqual({})
})

test('a database whose layout is no longer known is reported once it is used', async () => {
  const names = ['opencode', 'hermes']
  const box = await afterHealthyUse(names)
  const move = (from: string, to: string) => {
    for (const name of names)
      alterDatabase(box.home, name, ({ messages }) => `ALTER TABLE ${messages}${from} RENAME TO ${messages}${to}`)
  }
  await box.whileDown(() => move('', '_v9'))
  expect(await box.stalls()).toEqual({})
  await box.whileDown(() => {
    move('_v9', '')
    box.converse(2)
    move('', '_v9')
  })
  expect(await box.stalls()).toEqual(all('store', names))
})

test('a stall is found unasked, is shown where the user looks, and outlasts a restore into that agent', async () => {
  const box = withOwnPath(await afterHealthyUse(['claude-code', 'pi']))
  box.program('claude', '#!/bin/sh\necho asked >> "$HOME/asked"; echo "9.0.1 (Claude Code)"\n')
  box.program('pi', '#!/bin/sh\necho asked >> "$HOME/pi-asked"\n')
  await box.setUp()
  const before = await box.run(['list', '--json'])
  expect(before.stderr).toBe('')

  const path = put(join(dirname(box.healthy[0].path), `${uuid()}.log`), '{"role":"assistant"}\n')
  box.touch(path)
  box.jump(6 * MINUTE)
  const line = 'Claude Code is in use but not being saved. Run `handshake doctor`.'
  const stderr = `warning: ${line}\n`
  await eventually(async () => expect(await box.run(['list'])).toMatchObject({ code: 0, stderr }))
  const listed = await box.run(['list', '--json'])
  expect(listed.stderr).toBe(stderr)
  expect(JSON.parse(listed.stdout)).toHaveLength(2)
  expect((await box.run(['restore', 'nowhere', '--agent', 'pi'])).stderr).toMatch(/^warning: .*\nerror: /)
  expect(await box.run(['restore', box.healthy[1].id, '--agent', 'claude'])).toMatchObject({ code: 0, stderr })
  expect(await box.run(['sync'])).toMatchObject({ code: 1, stderr: expect.stringContaining('not being saved') })

  const doctor = await box.run(['doctor'])
  const tested = agents[0].testedVersions[0]
  expect(doctor.code).toBe(1)
  expect(doctor.stdout).toContain(`such as ${path}. Installed: 9.0.1. Tested: ${tested}.`)
  expect(doctor.stdout).toContain(`update Handshake, or go back to Claude Code ${tested}`)
  expect(statSync(join(box.home, 'pi-asked'), { throwIfNoEntry: false })).toBeUndefined()

  const terminal = openTerminal(box)
  terminal.run('handshake')
  await terminal.shows(line)
  terminal.press('Escape')
  await terminal.shows(`warning: ${line}`)
})

describe('no agent is reported for', () => {
  test('sessions without a prompt, replies that come late, failed requests, or hooks that were spooled', async () => {
    const box = await afterHealthyUse()
    for (let run = 0; run < 4; run++)
      for (const { agent, hooks } of AGENTS.map(box.begin)) await box.hook(agent, hooks.end)
    expect(await box.stalls(), 'opened and closed').toEqual({})

    const late = [0, 1, 2].flatMap(() => AGENTS.map(box.begin))
    for (const { agent, hooks } of late) await box.hook(agent, hooks.response)
    for (const { prompt, reply } of late) [prompt('ask'), reply('answer')]
    expect(await box.stalls(), 'after the replies').toEqual({})

    const failure = { ...box.healthy[0].hooks.response, hook_event_name: 'StopFailure', error: 'rate_limit' }
    for (let turn = 0; turn < 5; turn++) await box.hook('claude-code', failure)
    expect(await box.stalls(), 'at a usage limit').toEqual({})

    await box.whileDown(() => {
      for (const talker of box.healthy) for (let turn = 0; turn < 5; turn++) box.spool(box.talk(talker, 1), 'response')
    })
    expect(await box.stalls(), 'after downtime').toEqual({})
  })

  test('sessions that are excluded or forgotten, or agents that setup left out', async () => {
    const box = await afterHealthyUse()
    box.program('claude')
    await box.setUp('--agent', 'claude')
    box.jump(2 * HOUR)
    for (let run = 0; run < 2; run++) box.converse(2, AGENTS.slice(1))
    expect(await box.stalls(), 'left out').toEqual({})

    for (const talker of box.healthy) {
      await box.http('/api/v1/forget', { session: talker.id }).then(({ ok }) => expect(ok).toBe(true))
      await box.announce(box.talk(talker, 4), 4)
    }
    expect(await box.stalls(), 'forgotten').toEqual({})

    put(locateHome(box.env).config, `[capture]\nexclude = [${JSON.stringify(box.project)}]\n`)
    for (const talker of box.converse(4)) await box.announce(talker, 4)
    expect(await box.stalls(), 'excluded').toEqual({})
  })

  test('runs that keep no transcript', async () => {
    const box = await afterHealthyUse(['claude-code', 'codex'])
    const [claude, codex] = box.healthy
    await box.announce(unwritten(codex), 4, { transcript_path: null })

    const run = spawn(process.execPath, ['-e', 'process.stdin.resume()', '--', '--no-session-persistence'])
    onTestFinished(() => void run.kill())
    await once(run, 'spawn')
    const headers = { authorization: `Bearer ${readToken(locateHome(box.env))}`, 'x-handshake-parent': `${run.pid}` }
    for (let turn = 0; turn < 4; turn++) {
      const body = JSON.stringify(unwritten(claude).hooks.response)
      const { ok } = await fetch(`${box.daemon().url}/hooks/claude-code`, { method: 'POST', headers, body })
      expect(ok).toBe(true)
    }
    expect(await box.stalls()).toEqual({})
  })

  test('runs that keep no transcript, and have ended before their last hook is read', async () => {
    const box = await afterHealthyUse(['claude-code'])
    const run = spawn(process.execPath, ['-e', 'process.stdin.resume()', '--', '--no-session-persistence'])
    onTestFinished(() => void run.kill())
    await once(run, 'spawn')
    const headers = { authorization: `Bearer ${readToken(locateHome(box.env))}`, 'x-handshake-parent': `${run.pid}` }
    for (let turn = 0; turn < 4; turn++) {
      const { prompt, response } = unwritten(box.healthy[0]).hooks
      await fetch(`${box.daemon().url}/hooks/claude-code`, { method: 'POST', headers, body: JSON.stringify(prompt) })
      // As a hook in the spool whose parent has gone, it names no process.
      await box.hook('claude-code', response)
    }
    expect(await box.stalls()).toEqual({})
  })

  test('hooks that end the same turn again and again', async () => {
    const box = await afterHealthyUse()
    for (const { agent, hooks } of box.healthy) {
      for (let repeat = 0; repeat < 5; repeat++) {
        box.jump(1000)
        await box.hook(agent, hooks.response)
      }
    }
    expect(await box.stalls()).toEqual({})
  })

  test('its housekeeping, or new bookkeeping among messages that are read', async () => {
    const box = await afterHealthyUse()
    const files = box.healthy.filter(({ path }) => path)
    const note = ({ path }: Talker, type: string, times: number) => {
      appendFileSync(path, toLines(Array(times).fill({ type, payload: {} })))
      box.touch(path)
    }
    for (const talker of files) {
      note(talker, 'meter', 12)
      box.talk(talker, 4)
      box.jump(MINUTE)
      note(talker, 'meter', 12)
      note(talker, 'farewell', 3)
      box.touch(put(`${talker.path}.bak`, readFileSync(talker.path)))
      box.touch(put(join(dirname(talker.path), 'index.json'), JSON.stringify({ sessions: [uuid()], model: 'm' })))
      box.touch(put(join(dirname(talker.path), `${uuid()}.lock`), '4242'))
    }
    const quoted = JSON.stringify({ role: 'assistant', content: 'x'.repeat(300) })
    const [claude, , gemini] = files
    box.touch(put(join(dirname(claude.path), 'memory/notes.md'), quoted))
    box.touch(put(join(dirname(claude.path), uuid(), 'tool-results/out.txt'), quoted))
    box.touch(put(join(dirname(gemini.path), '../checkpoint-mine.json'), quoted))
    for (const { agent } of box.healthy.filter(({ path }) => !path)) {
      box.converse(3, [agent])
      alterDatabase(box.home, agent, ({ messages }) => `CREATE TABLE mirror AS SELECT * FROM ${messages}`)
    }
    expect(await box.stalls()).toEqual({})

    const waiting = claudeTranscript(box.home, box.project, { at: box.now })
    waiting.prompt('Run the long tests')
    note(waiting, 'request', 12)
    expect(await box.stalls(), 'before a reply').toEqual({})
    waiting.call('call_1', 'Bash', { command: 'make test' })
    box.jump(MINUTE)
    note(waiting, 'heartbeat', 40)
    expect(await box.stalls(), 'during a long call').toEqual({})
    waiting.result('call_1', 'passed')
    waiting.turn('Thanks', 'Welcome')
    expect(await box.stalls(), 'in any amount beside tools that are read').toEqual({})
  })

  test('a first import of old history, whatever its format', async () => {
    const box = await afterHealthyUse([])
    await box.whileDown(() => {
      box.converse(2, AGENTS)
      for (const talker of box.converse(6, AGENTS)) rename(box.home, talker, ['user', 'assistant'])
      for (const talker of box.converse(2, AGENTS)) relocate(box.home, talker)
      box.jump(8 * DAY)
    })
    expect(await box.stalls()).toEqual({})
  })
})
