import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../tests/support/saved.ts'
import { cleanEnvironment, put, scratchFolder } from '../../../../tests/support/scratch.ts'
import { scratchRepository } from '../../../../tests/support/scratch-repository.ts'
import { checkpointSession } from '../api/mcp/tools/checkpoint.ts'
import { callOperation } from '../api/operations/call.ts'
import { forgetSessions } from '../features/forget/forget.ts'
import { createRecorder } from '../history/checkpoints/recorder.ts'
import { liveConfig } from '../model/config/config.ts'
import { defaultLimits } from '../model/config/snapshot-limits.ts'
import { claudeCode } from '../system/agents/claude-code/index.ts'
import { createExclusion } from '../system/exclusion.ts'
import { renderBrief, renderNote } from './brief.ts'
import { currentHandoff } from './gather.ts'
import { resume } from './resume-topic.ts'
import { activeTopics, archiveTopic, everyTopic } from './topics/topics.ts'

const NOTES = {
  topic: 'Auth refactor',
  objective: 'Move to JWT',
  progress: 'Signing in src/auth.ts:10-20',
  current_state: 'Login passes',
  pending: ['rotate keys', 'write docs'],
  blockers: 'Which issuer?',
}
const read = (path) => readFileSync(path, 'utf8')

async function start(prompt = 'refactor auth') {
  const HOME = scratchFolder()
  const env = { ...cleanEnvironment(HOME), PATH: process.env.PATH }
  const { db, save } = memoryStore()
  const log = pino({ enabled: false })
  const app = {
    ...{ db, env, log, home: locateHome(env), config: liveConfig(join(HOME, 'config.toml')).current },
    exclusion: createExclusion(() => [], env),
    recorder: createRecorder({ db, env, log, limits: () => defaultLimits }),
    capture: { sync: async () => {}, refresh: async () => {} },
  }
  const repo = scratchRepository({ 'src/auth.ts': 'old' })
  const transcript = claudeTranscript(HOME, repo.root)
  transcript.turn(prompt, 'Started.')
  const { session } = await save(claudeCode, claudeCode.transcripts.find(env, transcript.id))
  const memory = claudeCode.memory.folderOf(env, repo.root)
  return {
    ...{ app, repo, session, memory, index: join(memory, 'MEMORY.md') },
    async save(notes = NOTES) {
      const input = checkpointSession.input.parse({ ...notes, session_id: session.id })
      return (await checkpointSession.run((name, values) => callOperation(app, name, values), input, {})).data
    },
    resume: (request) => resume(app, { project: repo.root, ...request }),
    statuses: () => everyTopic(app).map(({ status }) => status),
  }
}

test("a handoff gets a file, an index line and a daily line, beside the user's own", async () => {
  const t = await start()
  const own = put(join(scratchFolder(), 'index.md'), '\uFEFF# Mine\r\nkeep')
  mkdirSync(t.memory)
  symlinkSync(own, t.index)
  t.repo.write('src/auth.ts', 'new')
  const { location, pending } = await t.save()

  expect([basename(location), pending]).toEqual([expect.stringMatching(/^\d{4}-\d\d-\d\d-auth-refactor\.md$/), 2])
  expect(
    read(location)
      .match(/(?<=^## ).*/gm)
      .join(),
  ).toBe(
    'Objective,Progress,Current State,Uncommitted Changes,Files Modified,Pending Work,Key Decisions,Blockers / Open Questions,How to Resume',
  )
  expect(read(location)).toMatch(/`src\/auth.ts` \(modified\).*- \w+ Change.*- \[ \] rotate keys/s)
  const line = `- [Handoff: Auth refactor](handoffs/${basename(location)}) — Move to JWT`
  expect([read(own), lstatSync(t.index).isSymbolicLink()]).toEqual([`\uFEFF# Mine\r\nkeep\r\n${line}\r\n`, true])
  expect(read(join(t.memory, 'daily', `${basename(location).slice(0, 10)}.md`))).toMatch(/^- \d\d:\d\d .*\n$/)
})

test('a newer handoff supersedes the older, in its file and in the index', async () => {
  const t = await start()
  const older = await t.save()
  const newer = await t.save({ topic: { name: 'auth REFACTOR', pending: ['ship'] } })
  expect(t.statuses()).toEqual(['active', 'superseded'])
  expect(read(older.path)).toContain('status: superseded')
  expect(read(t.index).match(/handoffs\/.*\.md/g)).toEqual([`handoffs/${basename(newer.path)}`])
})

test('a missing topic comes from the objective, without its secrets', async () => {
  const t = await start()
  const token = ['ghp', 'Zk3Lq9Xw2Rt7Yb5Nc8Vd1Mf4Hg6Js0Pa2Ue7'].join('_')
  const { topic, path } = await t.save({ objective: `Revoke ${token}` })
  expect(topic).toMatch(/^Revoke \[REDACTED/)
  expect((path + read(path) + read(t.index)).toLowerCase()).not.toContain(token.slice(4).toLowerCase())
})

test('a session without work makes no handoff', async () => {
  const t = await start('/handoff')
  expect([await t.save({ topic: 'x' }), t.statuses(), existsSync(t.memory)]).toEqual([{ saved: false }, [], false])
})

test('a handoff outlives a memory folder that cannot be written, and a deleted file', async () => {
  const t = await start()
  put(t.memory, 'a file in the way')
  expect(await t.save()).toMatchObject({ path: null, problems: [expect.stringContaining('Could not write')] })
  rmSync(t.memory)
  rmSync((await t.save()).path)
  expect((await t.resume()).text).toContain('rotate keys')
  expect((await t.save()).problems).toEqual([])
  expect(t.statuses()).toEqual(['active', 'superseded', 'superseded'])
})

test('edits by hand count, also in what a restore carries', async () => {
  const t = await start()
  const { path } = await t.save()
  put(path, read(path).replace('[ ] rotate keys', '[x] rotate the keys'))
  const { handoff } = await currentHandoff(t.app, t.session)
  expect(handoff).toMatchObject({ pending: ['write docs'], blockers: ['Which issuer?'] })
  for (const text of [renderBrief(handoff), renderNote(handoff, { bytes: 4000, complete: true })])
    expect(text).toMatch(/Login passes.*write docs.*Which issuer/s)
  put(path, read(path).replace('status: active', 'status: archived'))
  expect(activeTopics(t.app, t.repo.root)).toEqual([])
})

test('resume says whether the tree matches, and how it diverged', async () => {
  const t = await start()
  await t.save({ ...NOTES, progress: `${NOTES.progress}\nplanned src/later.ts` })
  expect(await t.resume()).toMatchObject({ data: { verdict: 'matches' }, advice: expect.stringContaining('confirm') })
  rmSync(t.repo.at('src/auth.ts'))
  t.repo.commit()
  const { text, data } = await t.resume()
  expect([data.verdict, data.missing]).toEqual(['diverged', ['src/auth.ts']])
  expect(text).toContain('Commits since')
})

test("several are offered; with none, the latest session and other projects' handoffs", async () => {
  const t = await start()
  await t.save()
  await t.save({ topic: 'billing', objective: 'Invoices' })
  expect((await t.resume()).data.handoffs.map(({ topic }) => topic)).toEqual(['billing', 'Auth refactor'])
  expect((await t.resume({ topic: 'auth' })).data.topic).toBe('Auth refactor')
  for (const topic of ['auth', 'billing']) archiveTopic(t.app, topic, t.repo.root)
  put(join(claudeCode.memory.folderOf(t.app.env, '/far'), 'handoffs/2024-01-01-far.md'), '---\nproject: /far\n---\n')
  expect((await t.resume()).data).toMatchObject({
    sessionId: t.session.id,
    handoffs: [{ topic: 'far', project: '/far' }],
  })
  expect(() => archiveTopic(t.app, 'auth', t.repo.root)).toThrow('No active handoff')
})

test('archiving is suggested for an old handoff only once its work is committed', async () => {
  const t = await start()
  const text = '\uFEFF## Files modified\r\n- src/new.ts - added\r\n## Pending\r\n- [ ] commit'
  const file = put(join(t.memory, 'handoffs/2020-01-01-old.md'), Buffer.from(text, 'utf16le'))
  t.repo.write('src/new.ts', 'new')
  expect((await t.resume()).data).toMatchObject({ topic: 'old', pending: 1, suggestArchive: false })
  t.repo.commit()
  expect((await t.resume()).advice).toContain('archive_handoff')
  rmSync(file)
  expect(t.statuses()).toEqual([])
})

test.each(['- ~/notes.md', '- `~/notes.md`'])('a file under the home is looked for there: %s', async (item) => {
  const t = await start()
  put(join(t.memory, 'handoffs/2020-01-01-old.md'), `## Files modified\n${item}`)
  expect((await t.resume()).text).toContain('No longer there: ~/notes.md')
  put(join(t.app.env.HOME, 'notes.md'), '')
  expect((await t.resume()).text).not.toContain('No longer there')
})

test('a huge handoff gives a bounded reply that keeps its last section', async () => {
  const t = await start()
  const many = Array.from({ length: 200 }, (_, index) => `${index} ${'語 '.repeat(200)}`)
  await t.save({
    topic: 'big',
    objective: many,
    progress: many,
    pending: many,
    blockers: many,
    how_to_resume: 'run it',
  })
  const { text } = await t.resume()
  expect(Buffer.byteLength(text)).toBeLessThan(13_000)
  expect(text).toContain('run it')
})

test("forgetting a session takes its handoffs, their files and their lines, but not the user's", async () => {
  const t = await start()
  const { path } = await t.save()
  const own = `- see [this](handoffs/${basename(path)})\n`
  put(t.index, read(t.index) + own)
  await forgetSessions(t.app, [t.session])
  const [daily] = readdirSync(join(t.memory, 'daily'))
  expect([t.statuses(), existsSync(path), read(t.index), read(join(t.memory, 'daily', daily))]).toEqual([
    [],
    false,
    own,
    '',
  ])
})
