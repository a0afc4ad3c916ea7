import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { CONTINUE_PROMPT, END_OF_COPY } from '../../model/marks.ts'
import { textOf } from '../../model/message.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { deleteSession } from '../../system/store/forgotten.ts'
import { markCarried, messageById } from '../../system/store/messages.ts'
import { sessionByNativeId, updateSession } from '../../system/store/sessions.ts'
import { searchHistory } from '../search/search.ts'
import { placesIn, sharesWithOriginals, viewInShare } from './reading.ts'

const [NOTE, NOTED] = ['[Handshake] A note.', textOf(END_OF_COPY)]
const WHOLE = ['one', 'first', 'two', NOTE, NOTED, CONTINUE_PROMPT, 'second']

/** A copy whose note is joined to the last prompt, made on a clock that is behind its origin's. */
async function copied() {
  const HOME = scratchFolder()
  const { db, saveAll } = memoryStore()
  const save = () => saveAll(claudeCode, { HOME })
  const origin = claudeTranscript(HOME, '/app')
  const copy = claudeTranscript(HOME, '/app', { at: () => Date.now() - 3_600_000 })
  const saved = ({ id }) => sessionByNativeId(db, claudeCode.name, id)
  const [inOrigin, inCopy] = [origin.turn('one', 'first'), copy.turn('one', 'first')]
  origin.prompt('two')
  copy.prompt(['two', NOTE].map((text) => ({ type: 'text', text })))
  copy.reply(NOTED)
  await save()
  updateSession(db, { ...saved(copy), restoredFrom: saved(origin).id, restoredHead: saved(origin).head })
  markCarried(db, saved(copy).id)
  copy.turn(CONTINUE_PROMPT, 'second')
  await save()
  const read = (bounds = {}) =>
    placesIn(db, sharesWithOriginals(db, saved(copy)), { limit: 20, ...bounds }).map(({ id, share }) =>
      viewInShare(messageById(db, id), share),
    )
  return { db, save, saved, origin, copy, inOrigin, inCopy, read }
}

test('a copy is read with its originals, a page at a time either way, though its origin has since been rewound', async () => {
  const { origin, inOrigin, save, read } = await copied()
  origin.prompt('instead', { parentUuid: inOrigin })
  await save()
  const all = read()
  expect(wordsOf(all)).toEqual(WHOLE)
  for (const [at, { id }] of all.entries()) {
    expect(read({ after: id, limit: 2 })).toEqual(all.slice(at + 1, at + 3))
    expect(read({ before: id, backwards: true }).reverse()).toEqual(all.slice(0, at))
  }
})

test('after a rewind into the copy, the copied turns have no agent and no time', async () => {
  const { copy, inCopy, save, read } = await copied()
  copy.prompt('instead', { parentUuid: inCopy })
  await save()
  expect(wordsOf(read())).toEqual(['one', 'first', 'instead'])
  expect(read().map(({ agent, createdAt }) => agent ?? createdAt)).toEqual([null, null, claudeCode.name])
})

test('a search hit says that Handshake wrote it, or copied it from a session that is gone', async () => {
  const { db, saved, origin } = await copied()
  const writers = (query) => searchHistory(db, query, { limit: 5 }).map(({ by }) => by)
  expect(['stopped', 'first', 'second'].map(writers)).toEqual([['handshake'], [undefined], [undefined]])
  deleteSession(db, saved(origin))
  expect(['first', 'second'].map(writers)).toEqual([['copied'], [undefined]])
})
