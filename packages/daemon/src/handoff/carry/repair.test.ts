import { expect, test } from 'vitest'
import { repair } from './repair.ts'

const text = (text) => ({ type: 'text', text })
const user = (...parts) => ({
  role: 'user',
  parts: parts.map((part) => (typeof part === 'string' ? text(part) : part)),
})
const assistant = (...parts) => ({ ...user(...parts), role: 'assistant' })
const call = (id, name = 'Bash', input = {}) => ({ type: 'tool_call', id, name, input })
const result = (callId, output, extra) => ({ role: 'tool', parts: [{ type: 'tool_result', callId, output, ...extra }] })
const callsOf = (history) => history.flatMap((step) => step.calls ?? [])

test('a call without a result is answered as interrupted, and the history ends on a reply', () => {
  const history = repair([user('go'), assistant(call('a'))])
  expect(callsOf(history)).toMatchObject([{ isError: true, output: expect.stringContaining('interrupted') }])
  expect(history.at(-1)).toMatchObject({ role: 'assistant', calls: [], text: expect.any(String) })
})

test('a result without a call, and a second result, become text', () => {
  const history = repair([
    user('go'),
    result('x', 'orphan'),
    assistant(call('a')),
    result('a', 'one'),
    result('a', 'two'),
  ])
  expect(callsOf(history).map(({ output }) => output)).toEqual(['one'])
  expect(history.slice(1).map(({ text }) => text.split('\n').at(-1))).toEqual(['orphan', 'two'])
})

test('user text between a call and its result moves after them', () => {
  const history = repair([user('go'), assistant(call('a')), user('wait'), result('a', 'out'), assistant('ok')])
  expect(history).toMatchObject([
    { role: 'user' },
    { calls: [{ output: 'out' }] },
    { parts: [text('wait')] },
    { text: 'ok' },
  ])
})

test('an id that is reused is paired by occurrence, and replaced', () => {
  const turn = (output) => [assistant(call('Bash:0')), result('Bash:0', output)]
  const calls = callsOf(repair([user('go'), assistant(call('Bash:0')), user('again'), ...turn('one'), ...turn('two')]))
  expect(calls.map(({ output }) => output)).toEqual([expect.stringContaining('interrupted'), 'one', 'two'])
  expect(new Set(calls.map(({ id }) => /^\w{1,40}$/.exec(id)[0])).size).toBe(3)
})

test('text after a call starts a new reply', () => {
  const history = repair([user('go'), assistant('before', call('a'), 'after'), result('a', 'out')])
  expect(history.slice(1)).toMatchObject([{ text: 'before', calls: [{ output: 'out' }] }, { text: 'after' }])
})

test('reasoning, limit notices and blank text are not carried', () => {
  const limit = { role: 'system', parts: [{ type: 'notice', kind: 'error', text: 'limit' }] }
  const history = repair([
    user('go', ' '),
    assistant({ type: 'reasoning', text: 'hm' }, '\n'),
    user(' '),
    assistant('ok'),
    limit,
  ])
  expect(history).toEqual([user('go'), { role: 'assistant', text: 'ok', calls: [] }])
})

test('names, inputs, empty results and cut characters are made acceptable', () => {
  const calls = [
    call('a', 'mcp.my tool\0', 'a string'),
    call('b', '', null),
    call('c', 'x'.repeat(201), { cut: '\ud83d' }),
  ]
  expect(callsOf(repair([user('go'), assistant(...calls), result('a', ' ')]))).toMatchObject([
    { name: 'mcp_my_tool_', input: { input: 'a string' }, output: '(no output)' },
    { name: 'tool_', input: {} },
    { name: 'x'.repeat(64), input: { cut: '\ufffd' } },
  ])
})

test('a history that opens with the assistant gets a prompt first', () => {
  expect(repair([assistant('hello')]).map(({ role }) => role)).toEqual(['user', 'assistant'])
})
