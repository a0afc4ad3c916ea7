import { expect, test } from 'vitest'
import { arrange } from './entries.ts'

const call = (id) => ({ type: 'tool_call', id, name: 'Bash', input: {} })
const result = (callId, output) => ({ type: 'tool_result', callId, output })
const conversation = (...parts) =>
  parts.map((part, id) => ({ id, role: part.type === 'tool_call' ? 'assistant' : 'tool', parts: [part] }))

test('calls that share an id each get their own result', () => {
  const [first, second] = [call('0'), call('0')]
  const { entries, results } = arrange(conversation(first, result('0', 'one'), second, result('0', 'two')))
  expect([first, second].map((each) => results.get(each).result.output)).toEqual(['one', 'two'])
  expect(entries.map(({ speaker }) => speaker)).toEqual(['assistant', undefined])
})

test('a result whose call is on an earlier page is still shown', () => {
  const orphan = result('0', 'one')
  expect(arrange(conversation(orphan)).entries[0].message.parts).toEqual([orphan])
})
