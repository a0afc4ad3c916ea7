import { describe, expect, onTestFinished, test } from 'vitest'
import { anthropicRefusals } from './anthropic-messages.ts'
import { chatRefusals } from './chat-completions.ts'
import { CONTEXT_WINDOW, sign } from './dialect.ts'
import { geminiRefusals } from './gemini.ts'
import { responsesRefusals } from './openai-responses.ts'
import { startModel } from './server.ts'

type Case = [fault: string, history: unknown[], reason: string, rest?: object]

const model = 'some-model'
const user = (content: unknown = 'Go on') => ({ role: 'user', content })
const assistant = (content: unknown = 'Done') => ({ role: 'assistant', content })

function refuses(
  refusals: (history: unknown[], rest?: object) => string[],
  say: (text: string) => unknown,
  cases: Case[],
) {
  test.for<Case>([
    ...cases,
    ['a lone surrogate', [say('cut \ud83d')], 'lone surrogate'],
    ['more than the context window', [say('word'.repeat(CONTEXT_WINDOW + 1))], 'too long'],
  ])('refuses %s', ([, history, reason, rest]) => {
    expect(refusals(history, rest).join('\n')).toContain(reason)
  })
}

describe('Anthropic Messages', () => {
  const refusals = (messages: unknown[], rest = {}) => anthropicRefusals({ model, messages, ...rest })
  const text = (words = 'Looking') => ({ type: 'text', text: words })
  const call = (rest = {}) => ({ type: 'tool_use', id: 'a', name: 'Bash', input: {}, ...rest })
  const result = (rest = {}) => ({ type: 'tool_result', tool_use_id: 'a', content: 'ok', ...rest })
  const thinking = (signer = model, words = 'Hmm') => ({
    type: 'thinking',
    thinking: words,
    signature: sign(signer, 'Hmm'),
  })
  const image = (data: string) => ({ type: 'image', source: { type: 'base64', data } })
  const widePng = Buffer.from('89504e470d0a1a0a0000000d49484452000007d100000001', 'hex').toString('base64')
  const loop = (calls: unknown[], results: unknown[]) => [user(), assistant(calls), user(results)]
  const thinkingOn = { thinking: { type: 'enabled' } }

  test('accepts a sound history', () => {
    const calls = [thinking(), text(), call(), call({ id: 'b' })]
    expect(refusals(loop(calls, [result({ tool_use_id: 'b' }), result(), image(widePng)]), thinkingOn)).toEqual([])
  })

  refuses(refusals, user, [
    ['a call without a result', loop([call()], [text()]), 'has no result'],
    ['a result without a call', loop([text()], [result()]), 'has no call'],
    ['two results for one call', loop([call()], [result(), result()]), 'more than one result'],
    ['a result in an assistant message', loop([result()], [text()]), 'not allowed'],
    ['text before a result', loop([call()], [text(), result()]), 'results must come first'],
    ['text after a call', loop([call(), text()], [result()]), 'calls must come last'],
    ['a reused call id', [...loop([call()], [result()]), assistant([call()]), user([result()])], 'unique'],
    ['a colon in a call id', loop([call({ id: 'Bash:0' })], []), 'invalid tool_use id'],
    ['a long call id', loop([call({ id: 'a'.repeat(65) })], []), 'invalid tool_use id'],
    ['a long tool name', loop([call({ name: 'a'.repeat(201) })], [result()]), 'tool name'],
    ['input that is no object', loop([call({ input: 'ls' })], [result()]), 'content.0.input'],
    ['blank text', [user(' \n')], 'blank'],
    ['an empty message', [user([])], 'message is empty'],
    ['an empty error result', loop([call()], [result({ is_error: true, content: '' })]), 'error result is empty'],
    ['an image in an error result', loop([call()], [result({ is_error: true, content: [image('AA')] })]), 'only text'],
    ['edited thinking', loop([thinking(model, 'Edited'), text()], [text()]), 'signature'],
    ["another model's thinking", loop([thinking('other'), text()], [text()]), 'signature'],
    ['an open tool loop without thinking', loop([call()], [result()]), 'start with thinking', thinkingOn],
    [
      'a server result without its call',
      loop([{ type: 'web_search_tool_result', tool_use_id: 'a' }], [text()]),
      'server_tool_use',
    ],
    ['a last word by the assistant', [user(), assistant()], 'end with a user'],
    ['a heavy image', [user([image('A'.repeat(5_300_000))])], '5 MB'],
    ['a wide image among many', [user(Array(21).fill(image(widePng)))], '2000 pixels'],
    ['a foreign previous id', [user()], 'previous_message_id', { diagnostics: { previous_message_id: '079e8302' } }],
  ])
})

describe('OpenAI Responses', () => {
  const refusals = (input: unknown[]) => responsesRefusals({ model, input, store: false })
  const say = (content: unknown = 'Go on', role = 'user') => ({ type: 'message', role, content })
  const call = (rest = {}) => ({ type: 'function_call', call_id: 'a', name: 'shell', arguments: '{}', ...rest })
  const output = (rest = {}) => ({ type: 'function_call_output', call_id: 'a', output: 'ok', ...rest })
  const reasoning = (rest = {}) => ({
    type: 'reasoning',
    id: 'rs_1',
    summary: [],
    encrypted_content: sign('responses', ''),
    ...rest,
  })

  test('accepts a sound history', () => {
    const longValue = JSON.stringify({ cmd: 'a'.repeat(300) })
    expect(refusals([say(), reasoning(), call({ id: 'fc_1', arguments: longValue }), output()])).toEqual([])
  })

  refuses(refusals, say, [
    ['a call without an output', [call()], 'no output found'],
    ['an output without a call', [output()], 'no call found'],
    ['an output of the wrong kind', [call(), output({ type: 'custom_tool_call_output' })], 'no call found'],
    ['a long call id', [call({ call_id: 'a'.repeat(65) })], 'call_id'],
    ['a dot in a tool name', [call({ name: 'a.b' }), output()], 'invalid tool name'],
    ['an empty tool name', [call({ name: '' }), output()], 'invalid tool name'],
    ['a foreign item id', [call({ id: 'toolu_1' }), output()], 'must begin with fc'],
    ['arguments that are no string', [call({ arguments: {} }), output()], 'input.0.arguments'],
    ['a long key in arguments', [call({ arguments: `{"${'k'.repeat(257)}":1}` }), output()], '256'],
    ['reasoning that nothing followed', [reasoning(), say()], 'followed'],
    ['a bare reasoning id', [reasoning({ encrypted_content: null }), call(), output()], 'not found'],
    ['forged reasoning', [reasoning({ encrypted_content: 'forged' }), call(), output()], 'verified'],
    ['reasoning with content', [reasoning({ content: [{ type: 'text' }] }), call(), output()], 'must be empty'],
    ['input text from the assistant', [say([{ type: 'input_text', text: 'Hi' }], 'assistant')], 'not allowed'],
    ['too many items', Array(16_385).fill(say()), 'items'],
  ])
})

describe('Chat Completions', () => {
  const refusals = (messages: unknown[]) => chatRefusals({ model, messages })
  const call = (id = 'a', name = 'bash') => ({
    role: 'assistant',
    tool_calls: [{ id, function: { name, arguments: '{}' } }],
  })
  const result = (id = 'a') => ({ role: 'tool', tool_call_id: id, content: 'ok' })

  test('accepts a sound history', () => {
    expect(refusals([user(), call(), result(), assistant(), user()])).toEqual([])
  })

  refuses(refusals, user, [
    ['a call without a result', [call()], 'not followed'],
    ['a user message between call and result', [call(), user(), result()], 'not followed'],
    ['a result without a call', [user(), result()], 'no open call'],
    ['a doubled result', [call(), result(), result()], 'no open call'],
    ['a long call id', [call('a'.repeat(41))], '1 to 40'],
    ['an empty call id', [call(''), result('')], '1 to 40'],
    ['a space in a tool name', [call('a', 'run it'), result()], 'invalid tool name'],
    ['an empty list of calls', [{ ...assistant(), tool_calls: [] }], 'omitted'],
    ['an empty assistant message', [assistant(null)], 'content or calls'],
  ])
})

describe('Gemini', () => {
  const refusals = (contents: unknown[]) => geminiRefusals({ contents })
  const turn = (role: string, ...parts: unknown[]) => ({ role, parts })
  const say = (text = 'Go on', role = 'user') => turn(role, { text })
  const call = (thoughtSignature?: string) => ({ functionCall: { name: 'shell', args: {} }, thoughtSignature })
  const response = (name = 'shell') => ({ functionResponse: { name, response: { output: 'ok' } } })
  const loop = (calls: unknown[], responses: unknown[]) => [say(), turn('model', ...calls), turn('user', ...responses)]

  test('accepts a sound history, in which only the current turn is signed', () => {
    const current = loop([call('skip_thought_signature_validator'), call()], [response(), response()])
    expect(refusals([...loop([call()], [response()]), say('Done', 'model'), ...current])).toEqual([])
  })

  refuses(refusals, say, [
    ['a call without a response', [say(), turn('model', call()), say()], 'as many responses'],
    ['responses in two turns', [...loop([call(), call()], [response()]), turn('user', response())], 'as many'],
    ['a call that opens the history', loop([call()], [response()]).slice(1), 'must follow a user'],
    ['a call after the model spoke', [say(), say('Hm', 'model'), turn('model', call())], 'must follow a user'],
    ['a response without a call', [say(), turn('user', response())], 'directly follow'],
    ['a turn without parts', [turn('user')], 'no parts'],
    ['a part without data', [say('')], 'no data'],
    ['a response without a name', loop([call()], [response('')]), 'no name'],
    ['an unsigned call in the current turn', loop([call()], [response()]), 'thought signature'],
    ['a forged signature', loop([call('forged')], [response()]), 'thought signature'],
  ])
})

test.for(['messages', 'responses', 'chat/completions', 'models/some-model:generateContent'])(
  'the server answers a refusal at /v1/%s with 400, and notes it',
  async (path) => {
    const server = await startModel()
    onTestFinished(server.close)
    const history = [{ type: 'message', ...user('cut \ud83d') }]
    const body = JSON.stringify({
      model,
      messages: history,
      input: history,
      contents: [{ role: 'user', parts: [{ text: 'cut \ud83d' }] }],
    })
    expect(await fetch(`${server.url}/v1/${path}`, { method: 'POST', body })).toMatchObject({ status: 400 })
    expect(server).toMatchObject({ prompts: [], refusals: [expect.stringContaining('lone surrogate')] })
  },
)
