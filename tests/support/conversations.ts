// Conversations for property tests, with everything wrong in them that a transcript can hold.
import fc from 'fast-check'
import type { Action, Image, Message, Part } from '../../packages/daemon/src/model/message.ts'

const awkward = fc.constantFrom(
  '',
  ' \n',
  '\ud83d',
  'cut \udc00',
  '😀',
  '日本語の文章',
  'é',
  '```\n# ',
  'a line\n',
  '\0',
)
const short = fc.oneof(fc.lorem(), awkward, fc.string({ unit: 'binary' }))
const long = fc
  .tuple(short, fc.oneof(fc.lorem(), awkward), fc.constantFrom(300, 5000, 60_000))
  .map(([start, piece, length]) => start + piece.repeat(length / (piece.length || 1)))
const text = fc.oneof({ arbitrary: short, weight: 4 }, { arbitrary: long, weight: 1 })

const callId = fc.constantFrom('a', 'b', 'Bash:0', '', 'x'.repeat(100))
const kind = <T extends string>(name: T) => fc.constant(name)

const image: fc.Arbitrary<Image> = fc.record({
  type: kind('image'),
  mediaType: fc.constantFrom('image/png', 'image/svg+xml'),
  data: fc.constantFrom('iVBORw0KGgo=', `/9j/${'A'.repeat(100_000)}`, 'PHN2Zz4=', ''),
})

const todo = fc.record({ text, status: fc.constantFrom('pending', 'in_progress', 'completed') })
const action: fc.Arbitrary<Action> = fc.oneof(
  fc.record({ kind: kind('shell'), command: text }),
  fc.record({ kind: kind('write'), path: text, content: text }),
  fc.record({ kind: kind('edit'), path: short, before: text, after: text }),
  fc.record({ kind: kind('patch'), paths: fc.array(short), patch: text }),
  fc.record({ kind: kind('todos'), items: fc.array(todo) }),
  fc.record({ kind: kind('plan'), text }),
  fc.record({ kind: kind('subagent'), task: text }),
)
const input = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.dictionary(text, text, { maxKeys: 3 }),
  fc.constant({ rows: Array.from({ length: 5000 }, (_, row) => row) }),
)

const said = fc.record({ type: kind('text'), text })
const call = fc.record({
  type: kind('tool_call'),
  id: callId,
  name: short,
  input,
  action: fc.option(action, { nil: undefined }),
})
const result = fc.record({
  type: kind('tool_result'),
  callId,
  output: text,
  isError: fc.boolean(),
  background: fc.boolean(),
  images: fc.array(image, { maxLength: 2 }),
})
const notice = fc.record({
  type: kind('notice'),
  kind: fc.constantFrom('error', 'interrupted', 'finished'),
  text,
  callId,
})

const from = (role: Message['role'], ...parts: fc.Arbitrary<Part>[]): fc.Arbitrary<Message> =>
  fc.record({ role: kind(role), parts: fc.array(fc.oneof(...parts), { maxLength: 3 }) })

const prompt = from('user', said, said, image)
const reply = from('assistant', said, call, call, fc.record({ type: kind('reasoning'), text }))
const results = from('tool', result)
const event = from('system', notice, fc.record({ type: kind('summary'), text }))

const repeated = (messages: Message[], times: number) =>
  Array.from({ length: times }, () =>
    messages.map((each) => ({ ...each, parts: each.parts.map((part) => ({ ...part })) })),
  ).flat()
const saying = (role: Message['role'], words: string): Message => ({ role, parts: [{ type: 'text', text: words }] })

export const conversations = {
  'any messages in any order': fc.array(fc.oneof(prompt, reply, results, event), { maxLength: 40, size: 'max' }),
  'one giant turn': fc
    .tuple(prompt, reply, results, fc.integer({ min: 30, max: 200 }))
    .map(([first, step, answers, times]) => [first, ...repeated([step, answers], times)]),
  'thousands of tiny turns': fc
    .tuple(fc.constantFrom('y', '好', 'go on'), fc.integer({ min: 1000, max: 10_000 }))
    .map(([words, times]) => repeated([saying('user', words), saying('assistant', 'k')], times)),
}
