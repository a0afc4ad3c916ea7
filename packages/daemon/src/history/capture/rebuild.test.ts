import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { claude, HOUR } from '../../../../../tests/support/played-sessions.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { addCheckpoint, checkpointById } from '../../system/store/checkpoints.ts'
import { messageById } from '../../system/store/messages.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { searchHistory } from '../search/search.ts'
import { allowanceOf } from '../usage/allowance.ts'
import { rebuildIfOutdated } from './rebuild.ts'

/** An earlier reader, which passes each of the real one's changes through `distort`. */
const earlier = (distort) => ({
  ...claudeCode,
  readerVersion: 0,
  reader(state) {
    const reader = claudeCode.reader(state)
    return { ...reader, read: (record) => reader.read(record).map((change) => distort(change)) }
  },
})

test.each([
  ['missed the prompts', (change) => (change.message?.role === 'user' ? { type: 'unknown', kind: 'user' } : change)],
  ['used other keys', (change) => (change.type === 'entry' ? { ...change, key: `old-${change.key}` } : change)],
])(
  'a session whose reader %s is mended from its raw records, and its checkpoint keeps its place',
  async (_, distort) => {
    const HOME = scratchFolder()
    let time = Date.now() - 60_000
    const transcript = claudeTranscript(HOME, '/app', { at: () => (time += 1000) })
    const store = memoryStore()
    const save = (agent) => store.save(agent, agent.transcripts.find({ HOME }, transcript.id))
    const long = 'long '.repeat(20_000)

    transcript.turn('alpha', 'one')
    const { session } = await save(earlier(distort))
    const notes = { snapshot: null, problem: 'none', title: null, summary: null, decisions: null }
    const { id } = addCheckpoint(store.db, {
      session: session.id,
      kind: 'manual',
      head: session.head,
      createdAt: time,
      ...notes,
    })
    transcript.turn('beta', long)
    await save(earlier(distort))

    rebuildIfOutdated(store.db, claudeCode, transcript.id)
    transcript.turn('gamma', 'three')
    const { messages, skipped, session: rebuilt } = await save(claudeCode)
    expect([wordsOf(messages), skipped, rebuilt.messageCount]).toEqual([
      ['alpha', 'one', 'beta', long, 'gamma', 'three'],
      [],
      6,
    ])
    expect(wordsOf([messageById(store.db, checkpointById(store.db, id).head)])).toEqual(['one'])
    for (const word of ['alpha', 'one']) expect(searchHistory(store.db, word, { limit: 5 })).toHaveLength(1)
  },
)

const RESET = Math.floor(Date.now() / 1000) * 1000 + HOUR

test.each([
  ['a throttle', claude.throttle(), { statusReason: 'rate limit', resetsAt: null }, false],
  ['a limit', claude.limit(RESET), { statusReason: 'usage limit', resetsAt: RESET }, true],
])('%s that an earlier reader took for a limit without a reset is set right', async (_, row, expected, limited) => {
  const HOME = scratchFolder()
  const transcript = claudeTranscript(HOME, '/app')
  transcript.prompt('Go')
  transcript.chain(row)
  const { db, save } = memoryStore()
  const distort = (change) => (change.reason ? { ...change, reason: 'usage limit', resetsAt: undefined } : change)
  const { session } = await save(earlier(distort), claudeCode.transcripts.find({ HOME }, transcript.id))

  rebuildIfOutdated(db, claudeCode, transcript.id)
  expect(sessionById(db, session.id)).toMatchObject({ status: 'error', statusSince: session.statusSince, ...expected })
  expect(allowanceOf(db, 'claude-code').limited).toBe(limited)
})
