import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { plantFixture } from '../support/fixtures.ts'
import { HANDSHAKE, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { type Talker, talkers } from '../support/talkers.ts'

/** Without these two capabilities, a file's mode binds root as it does anyone. */
const WITHOUT_OVERRIDE = ['setpriv', '--bounding-set=-dac_override,-dac_read_search', '--inh-caps=-all']
const [program, ...prefix] = process.getuid() === 0 ? WITHOUT_OVERRIDE : ['env']

const DAY = 86_400_000
const SCENARIOS = ['tools', 'compaction', 'usage-limit']
const summary = (sessions) => sessions.map(({ nativeId, messageCount }) => `${nativeId} ${messageCount}`).sort()

function withOneTurn(talker: Talker) {
  talker.prompt('ask')
  talker.reply('answer')
  return talker
}

/** Closes each file in turn to a new daemon, and checks that it costs only its own session, and only for the while. */
async function expectOnlyItsOwnLoss(plant: (box) => { closed: string; own?: string }) {
  const box = sandbox()
  const { closed, own } = plant(box)
  const expected = summary(await savedBy({ ...box.env, HANDSHAKE_HOME: join(box.home, 'control') }))

  chmodSync(closed, 0)
  await runProgram(program, [...prefix, process.execPath, HANDSHAKE, 'daemon', 'start'], { env: box.env })
  const sync = await box.run(['sync'])
  if (own) expect(sync).toMatchObject({ code: 1, stderr: expect.stringContaining(closed) })
  expect(summary(await box.json(['list']))).toEqual(expected.filter((line) => !line.startsWith(`${own} `)))

  if (existsSync(closed)) chmodSync(closed, 0o700)
  await box.json(['sync'])
  expect(summary(await box.json(['list']))).toEqual(expected)

  async function savedBy(env) {
    await box.json(['sync'], { env })
    const sessions = await box.json(['list'], { env })
    await box.json(['daemon', 'stop'], { env })
    expect(sessions.length).toBeGreaterThan(1)
    return sessions
  }
}

describe.skipIf(spawnSync(program, [...prefix, 'true']).status !== 0)('an unreadable file costs only itself', () => {
  test.each(['claude-code', 'codex', 'gemini', 'pi'])('a transcript of %s', (agent) =>
    expectOnlyItsOwnLoss((box) => {
      const [first] = SCENARIOS.map((name) => plantFixture(box.home, agent, name)).sort((a, b) =>
        a.path < b.path ? -1 : 1,
      )
      return { closed: first.path, own: first.nativeId }
    }),
  )

  test("the description of one of Claude Code's subagents", () =>
    expectOnlyItsOwnLoss((box) => {
      const [first] = ['a', 'b'].map((id) => {
        const transcript = claudeTranscript(box.home, box.project, { id })
        transcript.turn('ask', 'answer')
        return transcript
      })
      const subagent = first.path.replace(/\.jsonl$/, '/subagents/agent-1')
      put(`${subagent}.jsonl`, '')
      return { closed: put(`${subagent}.meta.json`, '{}'), own: 'a/agent-1' }
    }))

  test.each(['claude-code', 'codex', 'gemini', 'pi'])('a folder of transcripts of %s', (agent) =>
    expectOnlyItsOwnLoss((box) => {
      // On different days and in different projects, so that no agent keeps them in one folder.
      const [first] = [1, 3].map((days) => {
        const begin = talkers({ ...box, project: `/app${days}` }, () => Date.now() - days * DAY)
        return withOneTurn(begin(agent))
      })
      return { closed: dirname(first.path), own: first.id }
    }),
  )

  test.each([
    ['opencode', '.local/share/opencode'],
    ['hermes', '.hermes'],
  ])("the folder of %s's database", (agent, folder) =>
    expectOnlyItsOwnLoss((box) => {
      const [first] = [agent, 'claude-code'].map(talkers(box)).map(withOneTurn)
      return { closed: join(box.home, folder), own: first.id }
    }),
  )

  test.each(['.hermes/profiles', '.local/share/opencode/storage/session/app'])('the folder %s', (folder) =>
    expectOnlyItsOwnLoss((box) => {
      for (const name of SCENARIOS) plantFixture(box.home, 'codex', name)
      return { closed: dirname(put(join(box.home, folder, 'note'), '')), own: 'none yet' }
    }),
  )

  test('a file and a folder in the working tree', async () => {
    const box = sandbox()
    claudeTranscript(box.home, box.project).turn('ask', 'answer')
    put(join(box.project, 'open'), 'saved')
    const closed = [put(join(box.project, 'file'), '2'), dirname(put(join(box.project, 'folder/note'), '3'))]
    for (const path of closed) chmodSync(path, 0)
    await runProgram(program, [...prefix, process.execPath, HANDSHAKE, 'daemon', 'start'], { env: box.env })
    const { notStored, problem } = await box.json(['checkpoint'])
    for (const path of closed) chmodSync(path, 0o700)
    expect([problem, notStored]).toEqual([null, ['file', 'folder'].map((path) => ({ path, reason: 'unreadable' }))])
  })

  test('a spooled hook', () =>
    expectOnlyItsOwnLoss((box) => {
      for (const name of SCENARIOS) plantFixture(box.home, 'codex', name)
      return { closed: put(join(box.home, '.handshake/spool/1.json'), '{}') }
    }))

  test("Codex's index of titles", () =>
    expectOnlyItsOwnLoss((box) => {
      for (const name of SCENARIOS) plantFixture(box.home, 'codex', name)
      return { closed: put(join(box.home, '.codex/session_index.jsonl'), '') }
    }))
})
