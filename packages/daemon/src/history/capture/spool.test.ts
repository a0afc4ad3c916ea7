import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { locateHome } from '@handshake/core/home'
import { expect, it, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { hookInbox } from './spool.ts'

const agent = requireAgent('claude-code')
const payload = { session_id: 'a2302541-ae25-41d2-83d2-5c3617b2974b', hook_event_name: 'UserPromptSubmit' }
const agentProcess = { pid: 7, started: '1' }

function openInbox() {
  const [folder, handle, onError] = [scratchFolder(), vi.fn(), vi.fn()]
  const inbox = hookInbox({ ...locateHome({ HOME: scratchFolder() }), spool: folder }, handle, onError)
  return {
    folder,
    handle,
    onError,
    drain: inbox.drain,
    post: (time) => inbox.post(agent, agent.hint(payload), time),
    spool: (time, process = undefined) =>
      put(join(folder, `${time}-1.json`), JSON.stringify({ agent: agent.name, time, process, payload })),
    handled: () => handle.mock.calls.map(([, , time, process]) => [time, process]),
  }
}

it('takes spooled hooks before a posted one, and one that came both ways once, whichever way was first', () => {
  const { post, spool, drain, handled, folder } = openInbox()
  spool(1)
  spool(2, agentProcess)
  expect([post(2), post(3)]).toEqual([false, true])
  spool(3)
  drain()
  expect(handled()).toEqual([
    [1, undefined],
    [2, agentProcess],
    [3, undefined],
  ])
  expect(readdirSync(folder)).toEqual([])
})

it('keeps a spooled hook that could not be handled for the next time', () => {
  const { spool, drain, handle, onError, folder } = openInbox()
  spool(1)
  handle.mockImplementationOnce(() => {
    throw new Error('disk full')
  })
  drain()
  expect([onError.mock.calls.length, readdirSync(folder)]).toEqual([1, ['1-1.json']])
  drain()
  expect([handle.mock.calls.length, readdirSync(folder)]).toEqual([2, []])
})
