import { EventEmitter, on } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../../../tests/support/scratch.ts'
import { USAGE_LIMIT } from '../../../../model/status.ts'
import { OPENCODE } from '../flavour.ts'
import { hint } from '../hint.ts'
import { pluginSource } from '../plugin.ts'

/** The plugin in /app, with a hook that keeps each payload and answers with it. */
async function loaded() {
  const log = put(join(scratchFolder(), 'log'), '')
  const source = pluginSource(OPENCODE, [
    '/bin/sh',
    '-c',
    'read -r payload; printf "%s\\n" "$payload" >> "$0"; printf %s "$payload"',
    log,
  ])
  const { default: plugin } = await import(put(join(scratchFolder(), 'plugin.mjs'), source))
  const server = new EventEmitter()
  async function* subscribe() {
    for await (const [event] of on(server, 'event')) yield event
  }
  const session = { hook: (name, handler) => server.on(name, handler) }
  const close = await plugin.setup({ location: { directory: '/app' }, event: { subscribe }, session })
  return {
    async emit(type, data, directory) {
      server.emit('event', { type, data, location: directory && { directory } })
      await setImmediate()
    },
    async told(sessionID, ...roles) {
      const system = []
      await server.listeners('context')[0]({ sessionID, system, messages: roles.map((role) => ({ role })) })
      return system.map(({ text }) => JSON.parse(text).type)
    },
    async hints() {
      await close()
      return readFileSync(log, 'utf8')
        .trim()
        .split('\n')
        .map((line) => hint(JSON.parse(line)))
    },
  }
}

test('a new session keeps its hint, every later turn asks for news, and a subagent is told nothing', async () => {
  const { emit, told } = await loaded()
  expect(await told('new', 'user')).toEqual(['session.started'])
  expect(await told('new', 'user', 'assistant')).toEqual(['session.started'])
  await emit('session.execution.succeeded', { sessionID: 'new' })
  expect(await told('new', 'user', 'assistant', 'user')).toEqual(['session.started', 'session.resumed'])
  expect(await told('old', 'user', 'assistant', 'user')).toEqual(['session.resumed'])
  await emit('session.created', { sessionID: 'child', parentID: 'new' }, '/app')
  expect(await told('child', 'user')).toEqual([])
})

test("reports its own directory's sessions and no other, in order, up to their end", async () => {
  const { emit, hints } = await loaded()
  await emit('session.inbox.enqueued', { sessionID: 'theirs' }, '/elsewhere')
  await emit('session.execution.succeeded', { sessionID: 'theirs' })
  await emit('form.created', { form: { sessionID: 'ours' } }, '/app')
  const error = { type: 'provider.quota', message: 'Spent', status: 429 }
  await emit('session.execution.failed', { sessionID: 'ours', error })
  const ours = { nativeId: 'ours', cwd: '/app' }
  expect(await hints()).toEqual([
    { ...ours, event: 'activity', status: 'waiting', reason: 'question' },
    { ...ours, event: 'response', status: 'error', reason: USAGE_LIMIT },
    { ...ours, event: 'end', status: 'stopped' },
  ])
})
