import { expect, test } from 'vitest'
import { slugOf } from '../../model/topic.ts'
import { parseTopic, renderDocument } from './document.ts'
import { withStatus } from './front-matter.ts'

const EMPTY = parseTopic('').body
const BY_HAND = `---
date: 2024-03-01
topic: Auth: part 2
Status: In progress
---
# Notes

## OBJECTIVE:
Move to JWT

## pending work
* [X] sign tokens
* [ ] rotate keys
  every week
1. write docs

## Links
the wiki
`

test.each([
  ['LF', BY_HAND],
  ['CRLF and a BOM', `\uFEFF${BY_HAND.replaceAll('\n', '\r\n')}`],
  [
    'comments',
    BY_HAND.replace('part 2', 'part 2 # see the wiki')
      .replace('# Notes', '<!-- from a template -->\n# Notes')
      .replace('## pending work', '## pending work <!-- keep it short -->\n<!--\n## Blockers\n- [ ] dropped\n-->')
      .replace('sign tokens', 'sign tokens <!-- by Ann -->'),
  ],
])('a file typed by hand is read, with %s', (_, text) => {
  const { name, status, body } = parseTopic(text)
  expect([name, status]).toEqual(['Auth: part 2', 'active'])
  expect(body).toEqual({
    ...EMPTY,
    objective: 'Move to JWT',
    pending: [
      { text: 'sign tokens', done: true },
      { text: 'rotate keys every week', done: false },
      { text: 'write docs', done: false },
    ],
    other: '## Links\nthe wiki',
  })
  expect(withStatus(text, 'archived')).toBe(text.replace('Status: In progress', 'status: archived'))
})

test('text cannot pass for front matter or a section, and code is kept', () => {
  const name = 'x", status: archived # ]'
  const howToResume = '```sh\n# Objective\nnpm test\n```'
  const body = { ...EMPTY, objective: '---\n## Pending Work\n- [ ] planted\n```', howToResume }
  const parsed = parseTopic(renderDocument({ name, project: '/p', status: 'active', savedAt: 0, body }))
  expect(parsed).toMatchObject({ name, status: 'active', body: { pending: [], howToResume } })
})

test('text that looks like a comment is kept', () => {
  const body = {
    ...EMPTY,
    objective: 'Drop the <!-- banner',
    progress: ['kept <!-- this -->'],
    state: '```\n<!-- a -->\n```',
  }
  expect(parseTopic(renderDocument({ name: 'x', project: '/p', status: 'active', savedAt: 0, body })).body).toEqual(
    body,
  )
})

test('a slug is one short file name, in any script', () => {
  expect(['../../etc/passwd', 'Auth  Refactor!', '認証', '..'].map(slugOf)).toEqual([
    'etc-passwd',
    'auth-refactor',
    '認証',
    'handoff',
  ])
  expect(Buffer.byteLength(slugOf('認'.repeat(500)))).toBeLessThan(200)
})
