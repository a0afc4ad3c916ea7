import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { OPENCODE } from './flavour.ts'
import { pluginSource } from './plugin.ts'
import { PROMPT_VARIABLE } from './v1/plugin.ts'

async function pluginWith(hook) {
  const { Handshake } = await import(put(join(scratchFolder(), 'plugin.mjs'), pluginSource(OPENCODE, hook)))
  const plugin = await Handshake({ directory: '/app' })
  return {
    ...plugin,
    create: (info) => plugin.event({ event: { type: 'session.created', properties: { info } } }),
    idle: (sessionID) => plugin.event({ event: { type: 'session.idle', properties: { sessionID } } }),
    async systemOf(sessionID) {
      const system = ['Be brief.']
      await plugin['experimental.chat.system.transform']({ sessionID }, { system })
      return system
    },
  }
}

test("the hook's answer stays with a new session, is asked for again at each later turn, and skips subagents", async () => {
  const plugin = await pluginWith(['/bin/cat'])
  await plugin.create({ id: 'new' })
  await plugin.create({ id: 'child', parentID: 'new' })
  const hinted = ['Be brief.\n\n{"type":"session.started","sessionID":"new","directory":"/app"}']
  expect([await plugin.systemOf('new'), await plugin.systemOf('new')]).toEqual([hinted, hinted])
  expect(await plugin.systemOf('old')).toEqual([expect.stringContaining('"type":"session.resumed","sessionID":"old"')])
  for (const id of ['new', 'old']) await plugin.idle(id)
  const later = '{"type":"session.resumed","sessionID":"new","directory":"/app"}'
  expect(await plugin.systemOf('new')).toEqual([`${hinted[0]}\n\n${later}`])
  for (const id of ['child', undefined]) expect(await plugin.systemOf(id)).toEqual(['Be brief.'])
})

test('under 1.x every export is the one function, since early releases call them all', async () => {
  vi.stubEnv('OPENCODE_PID', String(process.pid))
  onTestFinished(() => void vi.unstubAllEnvs())
  const plugin = await import(put(join(scratchFolder(), 'plugin.mjs'), pluginSource(OPENCODE, ['/bin/cat'])))
  expect(new Set(Object.values(plugin))).toEqual(new Set([plugin.Handshake]))
})

test.for([[['/gone/node']], [['/bin/sh', '-c', 'sleep 4; echo late']]])(
  'a hook that fails or stalls adds nothing (%#)',
  async ([hook]) => {
    const plugin = await pluginWith(hook)
    await plugin.create({ id: 'new' })
    expect(await plugin.systemOf('new')).toEqual(['Be brief.'])
  },
)

test.for([
  ['handshake_checkpoint_session', {}, { session_id: 'caller' }],
  ['handshake_checkpoint_session', { session_id: 'other' }, { session_id: 'other' }],
  ['bash', {}, {}],
])("only a checkpoint without an id gets the caller's (%s %j)", async ([tool, args, expected]) => {
  await (await pluginWith(['/bin/cat']))['tool.execute.before']({ tool, sessionID: 'caller' }, { args })
  expect(args).toEqual(expected)
})

test('a first prompt is sent once, to the agent that it names', async () => {
  vi.stubEnv(PROMPT_VARIABLE, JSON.stringify({ id: 'ses_1', agent: 'plan', text: 'Go on' }))
  onTestFinished(() => void vi.unstubAllEnvs())
  const { Handshake } = await import(put(join(scratchFolder(), 'plugin.mjs'), pluginSource(OPENCODE, ['/bin/cat'])))
  const promptAsync = vi.fn()
  for (const directory of ['/app', '/other']) await Handshake({ directory, client: { session: { promptAsync } } })
  expect(promptAsync.mock.calls).toEqual([
    [{ path: { id: 'ses_1' }, body: { agent: 'plan', parts: [{ type: 'text', text: 'Go on' }] } }],
  ])
})
