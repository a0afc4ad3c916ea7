import { expect, test } from 'vitest'
import { buildHandoff } from '../../handoff/build-handoff.ts'
import { render } from './readable.ts'

const evil = '"><script>x</script>\n```\n# Heading'
const session = {
  id: 'id',
  agent: 'codex',
  title: '<b>title',
  status: 'idle',
  statusSince: 0,
  startedAt: 0,
  updatedAt: 0,
  cwd: null,
}
const messages = [
  {
    role: 'user',
    parts: [
      { type: 'text', text: evil },
      { type: 'image', mediaType: 'image/svg+xml', data: evil },
    ],
  },
  {
    role: 'tool',
    parts: [
      {
        type: 'tool_result',
        callId: 'c',
        output: evil,
        images: [{ type: 'image', mediaType: 'image/png', data: evil }],
      },
    ],
  },
]
const text = (format) =>
  [...render[format]({ session, handoff: buildHandoff({ session, messages }), messages })].join('')

test('in HTML, transcript text stays text', () => {
  expect(text('html')).toContain('&#60;script&#62;')
  expect(text('html')).not.toMatch(/<script|<b>|image\/svg/)
})

test('in Markdown, speech is quoted and output cannot close its fence', () => {
  expect(text('md')).toContain('> # Heading')
  expect(text('md')).toContain(`\`\`\`\`\n${evil}\n\`\`\`\``)
})

test('JSON is one value', () => {
  expect(JSON.parse(text('json')).messages).toEqual(messages)
})
