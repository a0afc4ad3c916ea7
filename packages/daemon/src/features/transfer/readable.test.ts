import { marked } from 'marked'
import { expect, test } from 'vitest'
import { buildHandoff } from '../../handoff/build-handoff.ts'
import { inertMarkdown } from './inert-markdown.ts'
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

function exported(format, said) {
  const titled = { ...session, title: said }
  const messages = [
    { role: 'user', parts: [{ type: 'text', text: said }] },
    { role: 'assistant', parts: [{ type: 'tool_call', id: 'c', name: said, input: { [said]: said } }] },
    { role: 'tool', parts: [{ type: 'tool_result', callId: 'c', output: `${said}\n<script>` }] },
  ]
  return [...render[format]({ session: titled, handoff: buildHandoff({ session: titled, messages }), messages })].join(
    '',
  )
}

test.each([
  '<script>alert(1)</script>',
  'a ` <script> b',
  '\\`<script>\\` \\<script>',
  '| a |\n|---|\n| `x | <script>` |',
  'title\n```\n<script>',
  '``\x1b[0m`\n<script>',
  'x\r```\r<script>',
  '![a](https://h.test/a.png) [b](javascript:alert(1)) [c]\n\n[c]: javascript:alert(1)',
])('rendered Markdown has nothing live from %j', (said) => {
  const page = marked.parse(exported('md', said), { async: false })
  expect(page).not.toMatch(/<script|<img|href="javascript/)
  expect(page).toContain('<h1>Conversation</h1>')
})

test.each(['``` | a\n-|-\nb | <img>', 'a\n|---|\n    <img>'])('%j, code only to some renderers, is escaped', (said) => {
  expect(inertMarkdown(said)).not.toContain('<img>')
})

test('rendered Markdown shows types as they were written, in prose and in code', () => {
  const page = marked.parse(exported('md', 'Array<string>, `Set<T> &lt;`\n\n- a\n  ```ts\n  Map<K, V>\n  ```'), {
    async: false,
  })
  expect(page).toContain('<p>Array&lt;string&gt;, <code>Set&lt;T&gt; &amp;lt;</code></p>')
  expect(page).toContain('<code class="language-ts">Map&lt;K, V&gt;\n</code>')
})

test.each(['md', 'html', 'json'])('%s has no control characters or overrides', (format) => {
  const copy = exported(format, '\x1b[31mred\x1b[0m \x1b]0;title\x07\x00\x08\x9b2J\u202eend\u2066')
  expect(copy).not.toMatch(/(?!\n)[\p{Cc}\u202e\u2066]/u)
  expect(copy).toContain(format === 'json' ? '\\u202eend' : 'red end')
})
