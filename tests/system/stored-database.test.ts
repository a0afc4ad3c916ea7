import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { wordsOf } from '../support/claude-transcript.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

// The fixture is never made again: every later version must open it as it is.
test('a database of format 11 opens whole', async () => {
  const box = sandbox()
  put(join(box.home, '.handshake', 'sessions.db'), gunzipSync(readFileSync(join(FIXTURES, 'sessions-v11.db.gz'))))
  const [{ id }] = await box.json(['list'])

  const said = ['Fix login', 'ok\n'.repeat(1000), 'Rewound', 'Fixed']
  expect(wordsOf((await box.json(['show', id, '--all'])).messages)).toEqual(said)
  expect(await box.json(['search', 'fixed'])).toMatchObject([{ sessionId: id, role: 'assistant' }])
  expect(await box.json(['handoff', id])).toMatchObject({
    summary: 'Login works',
    decisions: ['Use JWT'],
    lastReply: 'Fixed',
    journal: [{ text: 'Reviewed' }],
    context: { open_todos: ['Refresh tokens'] },
  })
  await box.json(['rewind', 'Halfway', '--dir', '.', '--yes'])
  expect(readFileSync(join(box.project, 'draft.txt'), 'utf8')).toBe('unsaved work\n')
})
