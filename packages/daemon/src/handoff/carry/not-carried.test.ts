import { expect, test } from 'vitest'
import { GIF, png } from '../../../../../tests/support/images.ts'
import { screen } from './not-carried.ts'

const CLAUDE = { name: 'openrouter/anthropic/claude-sonnet-4-6' }
const GEMINI = { name: 'gemini-3.1-pro' }
const GPT = { name: 'openai/gpt-5.5' }
const UNKNOWN = { name: 'acme/own-model' }

const image = (data, mediaType = 'image/png') => ({ type: 'image', mediaType, data })
const text = (words) => ({ type: 'text', text: words })
const user = (...parts) => ({ role: 'user', parts })
const kept = (parts, model) => screen([user(...parts)], model).messages[0].parts.map(({ type }) => type === 'image')
const ANIMATED = Buffer.concat([Buffer.from(GIF, 'base64'), Buffer.from('NETSCAPE2.0')]).toString('base64')
const WIDE_JPEG = Buffer.from('ffd8ffe000040000ffc00011080001232903012200021101031101', 'hex').toString('base64')

test.for([
  ['a GIF', GIF, [CLAUDE, GPT]],
  ['an animated GIF', ANIMATED, [CLAUDE]],
  ['a side of 8,000 pixels', png(1, 8000), [CLAUDE, GEMINI, GPT, UNKNOWN]],
  ['a side of 8,001 pixels', png(1, 8001), [GEMINI, GPT]],
  ['a JPEG 9,001 pixels wide', WIDE_JPEG, [GEMINI, GPT]],
  ['6 MB', png(1, 1).padEnd(6 * 2 ** 20, 'A'), [GEMINI, GPT]],
  ['an SVG', 'PHN2Zz4=', []],
])('%s goes only to the providers that take it', ([, data, takers]) => {
  expect([CLAUDE, GEMINI, GPT, UNKNOWN].filter((model) => kept([image(data)], model)[0])).toEqual(takers)
})

test('only the newest 20 images are carried, labelled by their bytes', () => {
  const images = Array.from({ length: 22 }, () => image(png(1, 1), 'image/jpeg'))
  const { messages, lost } = screen([user(...images)], GPT)
  expect(messages[0].parts.map((part) => part.mediaType)).toEqual([
    undefined,
    undefined,
    ...Array(20).fill('image/png'),
  ])
  expect(lost).toHaveLength(2)
})

test('an image over 2,000 pixels never goes to Anthropic among so many that the next would be refused', () => {
  const small = (length) => Array.from({ length }, () => image(png(1, 1)))
  expect(kept([image(png(2001, 1)), ...small(12)], CLAUDE)).toEqual([false, ...Array(12).fill(true)])
  expect(kept([...small(12), image(png(2001, 1))], CLAUDE).filter(Boolean)).toHaveLength(10)
  expect(kept([image(png(2001, 1)), ...small(12)], GEMINI)).not.toContain(false)
})

test('whatever is not carried is named, and leaves a line where it was', () => {
  const call = (id, name, action) => ({ type: 'tool_call', id, name, input: {}, action })
  const result = (callId, extra) => ({ type: 'tool_result', callId, output: 'out', ...extra })
  const { messages, lost } = screen(
    [
      user(text('Why does it flicker?'), image(GIF), text('[Attached file: spec.pdf]')),
      user(text('[Attached file: notes.txt]\nits text'), image('')),
      { role: 'assistant', parts: [call('a', 'Read', { kind: 'read', path: 'spin.gif' }), call('b', 'screenshot')] },
      {
        role: 'tool',
        parts: [result('a', { images: [image(GIF)] }), result('b', { isError: true, images: [image(png(1, 1))] })],
      },
    ],
    GEMINI,
  )
  expect(lost).toMatchObject([
    { kind: 'image', name: expect.stringMatching(/^image\/gif .*Why does it flicker/) },
    { kind: 'attachment', name: 'spec.pdf' },
    { kind: 'image', reason: expect.stringContaining('budget') },
    { kind: 'image', name: 'image/gif from spin.gif' },
    { kind: 'image', name: 'image/png from screenshot', reason: expect.stringContaining('failed') },
  ])
  const parts = messages.flatMap((message) => message.parts)
  expect(parts.flatMap((part) => (part.type === 'image' ? part : (part.images ?? [])))).toEqual([])
  const said = parts.map((part) => part.text ?? part.output).join('\n')
  for (const { name } of lost) expect(said).toContain(`left out: ${name}`)
  expect(said).toContain('notes.txt]\nits text')
})

test('a model that takes only text is given no image', () => {
  expect(kept([image(png(1, 1))], { ...CLAUDE, takesImages: false })).toEqual([false])
})

test("a document at the end of a tool's output is named, and a file whose text is carried elsewhere is not", () => {
  const output = 'PDF file read\n[Attached file: a.pdf]\n[Attached file: b.pdf]'
  const result = { role: 'tool', parts: [{ type: 'tool_result', callId: 'a', output }] }
  const { lost } = screen([user(text('[Attached file: login.js]')), result], GPT, ['src/login.js'])
  expect(lost.map(({ name }) => name)).toEqual(['a.pdf', 'b.pdf'])
})
