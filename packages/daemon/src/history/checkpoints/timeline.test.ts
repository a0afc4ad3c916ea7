import { rmSync } from 'node:fs'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { scratchRepository } from '../../../../../tests/support/scratch-repository.ts'
import type { CheckpointKind } from '../../model/checkpoint.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import type { Role } from '../../model/message.ts'
import { addCheckpoint } from '../../system/store/checkpoints.ts'
import { openDatabase } from '../../system/store/database.ts'
import { toRow } from '../../system/store/message-row.ts'
import { addMessage } from '../../system/store/messages.ts'
import { openSession } from '../../system/store/sessions.ts'
import { requireFiles } from './latest.ts'
import { createRecorder } from './recorder.ts'
import { changesAt, timelineOf } from './timeline.ts'

function setUp() {
  const repo = scratchRepository({ a: '1\n' })
  const db = openDatabase(':memory:')
  const context = { db, env: process.env }
  const recorder = createRecorder({ ...context, log: pino({ enabled: false }), limits: () => defaultLimits })
  const session = { ...openSession(db, 'codex', 'native', 0), cwd: repo.root }
  let id = 0
  const say = (role: Role, text: string, parent = session.head) => {
    session.head = ++id
    addMessage(db, { id, session: session.id, parent }, toRow({ role, parts: [{ type: 'text', text }] }), {
      chunk: 1,
      key: '',
    })
  }
  const record = (kind: CheckpointKind, cwd: string | null = repo.root) => recorder.record({ ...session, cwd }, kind)
  const timeline = (page = {}) => timelineOf(context, session, page)
  return { repo, db, context, session, say, record, timeline }
}

test('each checkpoint has its prompt, and what changed since the previous snapshot', async () => {
  const { repo, context, say, record, timeline } = setUp()
  const first = await record('prompt')
  say('user', 'Add a line')
  repo.write('a', '1\n2\n')
  say('assistant', 'Added')
  const second = await record('response')
  await record('prompt', null)
  say('user', 'Commit it')
  repo.commit({ b: '1\n' })
  say('assistant', 'Committed')
  await record('response')

  expect(await timeline()).toMatchObject([
    { prompt: 'Commit it', branch: 'main', commits: [{ subject: 'Change' }], changed: [{ path: 'b', added: 1 }] },
    { prompt: 'Commit it', changed: null, problem: 'The session has no directory.' },
    { prompt: 'Add a line', commitCount: 0, changed: [{ path: 'a', added: 1, removed: 0 }] },
    { prompt: 'Add a line', id: first.id, changed: null },
  ])
  expect(await timeline({ offset: 2, limit: 1 })).toMatchObject([{ id: second.id, changed: [{ path: 'a' }] }])
  expect((await changesAt(context, second))?.patch).toContain('@@ -1,1 +1,2 @@\n 1\n+2\n')
  expect(await changesAt(context, first)).toBeNull()
})

test('the prompt comes from the branch of the checkpoint, not from a rewound turn', async () => {
  const { say, record, timeline } = setUp()
  say('user', 'Kept')
  say('user', 'Rewound')
  say('assistant', 'Again', 1)
  await record('response')
  expect(await timeline()).toMatchObject([{ prompt: 'Kept' }])
})

test('checkpoints are listed when the repository is gone', async () => {
  const { repo, record, timeline } = setUp()
  for (const text of ['1\n', '2\n', '3\n']) {
    repo.write('a', text)
    await record('manual')
  }
  rmSync(repo.root, { recursive: true })
  expect(await timeline()).toMatchObject([
    { changed: [{ path: 'a', added: 1, removed: 1 }] },
    { changed: null, unknown: [{ reason: `${repo.root} does not exist.` }] },
    { branch: 'main' },
  ])
})

test('a thousand checkpoints are all listed, and only the first of a page are compared', async () => {
  const { db, record, timeline } = setUp()
  const { id: _, ...fields } = await record('manual')
  for (let count = 1; count < 1000; count++) addCheckpoint(db, fields)
  const entries = await timeline()
  expect(entries).toHaveLength(1000)
  expect(entries.filter(({ changed }) => changed)).toHaveLength(50)
})

test('drift is measured from the latest snapshot that is not an undo', async () => {
  const { db, session, record } = setUp()
  await record('manual', null)
  expect(() => requireFiles(db, session)).toThrow('has no directory')
  const wanted = await record('manual')
  await record('undo')
  await record('manual', null)
  expect(requireFiles(db, session)).toEqual(wanted)
})
