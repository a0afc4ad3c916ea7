import { readdirSync, utimesSync } from 'node:fs'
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

function leave(folder, pid, time, text = [agent.name, '', process.pid, JSON.stringify(payload), ''].join('\0')) {
  utimesSync(put(join(folder, `${pid}.hook`), text), new Date(time), new Date(time))
}

it("takes the launcher's hooks in order among the client's, and trusts only a recent parent", () => {
  const { spool, drain, handled, folder } = openInbox()
  const now = Date.now()
  leave(folder, 1, now - 1000)
  spool(now - 2000)
  leave(folder, 2, now - 3_600_000)
  drain()
  expect(handled()).toEqual([
    [expect.closeTo(now - 3_600_000, -1), undefined],
    [now - 2000, undefined],
    [expect.closeTo(now - 1000, -1), expect.objectContaining({ pid: process.pid })],
  ])
})

it('waits for a file that is being written, and removes one that was abandoned or is not JSON', () => {
  const { drain, handle, folder } = openInbox()
  const unfinished = [agent.name, '', 1, JSON.stringify(payload)].join('\0')
  leave(folder, 1, Date.now(), unfinished)
  leave(folder, 2, Date.now() - 3_600_000, unfinished)
  leave(folder, 3, Date.now(), `${unfinished.slice(0, -1)}\0`)
  drain()
  expect([handle.mock.calls, readdirSync(folder)]).toEqual([[], ['1.hook']])
})
