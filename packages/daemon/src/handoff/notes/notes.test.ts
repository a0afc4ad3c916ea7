import { expect, test } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { ancestryOf, conversationOf } from '../../history/sessions/lineage.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { addCheckpoint } from '../../system/store/checkpoints.ts'
import { addJournalRow } from '../../system/store/journal.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { putTopic } from '../../system/store/topics.ts'
import { journalOf } from '../attention/journal.ts'
import { MAX_BRIEF_BYTES, renderBrief } from '../brief.ts'
import { buildHandoff } from '../build-handoff.ts'
import { appendToLedger, saveContext } from '../context/save.ts'
import { checkpointsAlong } from '../gather.ts'
import { parseBody } from '../topics/body.ts'
import { renderAmongNotes } from './around-topic.ts'
import { writtenFor } from './of-session.ts'

const PASSWORD = ['k9Vx', '2mQ7', 'pLw4'].join('')

async function start() {
  const HOME = scratchFolder()
  const { db, save } = memoryStore()
  let clock = Date.now() - 3.5 * 3_600_000
  async function sessionOf(prompt) {
    const transcript = claudeTranscript(HOME, '/app')
    transcript.turn(prompt, 'Started.')
    return (await save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))).session
  }
  const mark = ({ id, head }, notes = {}) =>
    addCheckpoint(db, {
      ...{ session: id, head, kind: 'manual', createdAt: ++clock, snapshot: null, problem: 'no repository' },
      ...{ title: null, summary: null, decisions: null, ...notes },
    })
  return {
    ...{ db, mark, mine: await sessionOf('fix login'), other: await sessionOf(`DB_PASSWORD=${PASSWORD}`) },
    log: ({ id }, text) => addJournalRow(db, id, { time: ++clock, source: 'user', text }),
    topic: (session, markdown) =>
      putTopic(db, {
        ...{ project: '/app', root: '/app', slug: 'auth', name: 'auth', status: 'active', absent: [] },
        ...{ checkpoint: mark(session).id, session: session.id, savedAt: ++clock, file: null, stamp: null },
        body: parseBody(markdown),
      }),
    brief(session, viewpoint = {}) {
      const conversation = conversationOf(db, session)
      const checkpoints = checkpointsAlong(db, conversation)
      const written = writtenFor(db, { ...ancestryOf(db, session), ...conversation }, checkpoints, viewpoint)
      return renderBrief(buildHandoff({ ...conversation, session, checkpoints, written }))
    },
  }
}

test('among thousands of notes the thread keeps its own, a blocker keeps its answer, and the rest are counted', async () => {
  const t = await start()
  t.mark(t.mine, { decisions: ['Keep cookies'] })
  const topic = t.topic(t.mine, '## Blockers\n- Which issuer signs them?')
  t.log(t.other, 'The issuer is Auth0')
  for (let index = 0; index < 1000; index++) for (const each of [t.mine, t.other]) t.log(each, `${each.id} ${index}`)

  for (const text of [t.brief(t.mine), renderAmongNotes(t.db, topic)]) {
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(MAX_BRIEF_BYTES)
    expect(text).toMatch(/issuer is Auth0.*Which issuer.*3 hours ago\): Keep cookies/s)
    const shown = text.match(/^- (?!Agent|Dir|Sta|Sugg)/gm).length
    expect(text).toContain(`${2003 - shown} more notes are left out`)
    expect(text.match(/in another thread/g)).toHaveLength(4)
  }
})

test('long summaries do not take the room of the decisions', async () => {
  const t = await start()
  for (let index = 0; index < 40; index++)
    t.mark(t.mine, { summary: `${index} ${'so far '.repeat(400)}`, decisions: [`Rule ${index}`] })
  expect(t.brief(t.mine).match(/Rule \d+/g)).toHaveLength(40)
})

test('a summary stands between the notes that are newer and those that are older', async () => {
  const t = await start()
  t.mark(t.mine, { summary: 'Waiting for Ann', decisions: ['Keep cookies'] })
  t.log(t.mine, 'Ann has answered')
  expect(t.brief(t.mine)).toMatch(
    /Ann has answered\n\n## Current State.*Waiting for Ann.*## Settled Decisions\n\n.*Keep cookies/s,
  )
})

test('a handoff that only repeats a decision does not make it newer than what replaced it', async () => {
  const t = await start()
  t.mark(t.mine, { decisions: ['Keep cookies'] })
  t.log(t.mine, 'Use JWT after all')
  const topic = t.topic(t.mine, '## Decisions\n- Keep cookies')
  for (const text of [t.brief(t.mine), renderAmongNotes(t.db, topic)])
    expect(text.match(/Keep cookies|Use JWT/g)).toEqual(['Use JWT', 'Keep cookies'])
})

test('a to-do in the ledger goes when it is taken off the context', async () => {
  const t = await start()
  const scope = { project: '/app', role: 'default' }
  const todos = ['rotate keys', 'write docs']
  appendToLedger(t.db, scope, { conversation_id: null, summary: 'Began', todos, files_changed: [], decisions: [] })
  for (const open_todos of [todos, ['write docs']]) saveContext(t.db, scope, { open_todos })
  expect(t.brief(t.mine).match(/rotate keys|write docs/g)).toEqual(['write docs'])
})

test("another thread's note loses the secrets of its own conversation, and stays out of an export", async () => {
  const t = await start()
  t.log(t.other, `Log in with ${PASSWORD}`)
  expect(t.brief(t.mine)).toContain('Log in with [REDACTED:')
  expect(t.brief(t.mine, { threadOnly: true })).not.toContain('Log in with')
})

test("a fork has its origin's journal, and the origin does not have the fork's", async () => {
  const t = await start()
  const fork = { ...t.other, forkedFrom: t.mine.nativeId }
  updateSession(t.db, fork)
  t.log(t.mine, 'before')
  t.log(fork, 'after')
  const journals = [t.mine, fork].map((each) => journalOf(t.db, each).map(({ text }) => text))
  expect(journals).toEqual([['before'], ['before', 'after']])
})
