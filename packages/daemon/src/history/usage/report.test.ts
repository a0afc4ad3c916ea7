import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { plantFixture } from '../../../../../tests/support/fixtures.ts'
import { hermesDatabase } from '../../../../../tests/support/hermes-database.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { isoTime } from '../../model/time.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { toLines } from '../../system/agents/records.ts'
import { readLines } from '../../system/readers/read-lines.ts'
import { deleteSession } from '../../system/store/forgotten.ts'
import { openSession } from '../../system/store/sessions.ts'
import { countOutdated, outdateSources } from '../../system/store/sources.ts'
import { recountTokens } from '../../system/store/token-sums.ts'
import { addTokens } from '../../system/store/tokens.ts'
import { applyChanges } from '../capture/apply.ts'
import { rebuildIfOutdated } from '../capture/rebuild.ts'
import { usageOf } from './report.ts'

const NOON = Date.UTC(2026, 2, 10, 12)
const MINUTE = 60_000

function setting(name: string) {
  const [agent, home, store] = [requireAgent(name), scratchFolder(), memoryStore()]
  const { db } = store
  return {
    agent,
    home,
    db,
    saveAll: () => store.saveAll(agent, { HOME: home }),
    save: async (id: string) => (await store.save(agent, agent.transcripts.find({ HOME: home }, id))).session,
    /** Applies raw records as a session's, each with a reader that is made anew from the last one's state. */
    read(id: string, records: object[]) {
      const session = openSession(db, name, id, NOON)
      let state: unknown
      for (const record of records) {
        const reader = agent.reader(state)
        applyChanges(db, session, readLines(reader, toLines([record])), 0)
        state = JSON.parse(JSON.stringify(reader.state()))
      }
      return session
    },
    total: (query = {}) => usageOf(db, { by: 'agent', ...query }).agents.find((each) => each.agent === name),
    outputs: (by = 'session', query = {}) =>
      Object.fromEntries(usageOf(db, { by, ...query }).rows.map(({ key, tokens }) => [key, tokens.output])),
  }
}

// The scripted model gave 50 tokens of output for each request.
test.each([
  ['claude-code', 'compaction', 4000, 4, 0.01875],
  ['claude-code', 'subagent', 5000, 5, 0.01875],
  ['codex', 'compaction', 274_000, 5, null],
  ['codex', 'subagent', 5000, 5, null],
  ['codex', 'usage-limit', 1000, 1, null],
  ['opencode', 'compaction', 275_000, 6, null],
  ['opencode', 'v2-compaction', 274_000, 5, null],
  ['opencode', 'v2-upgrade', 277_000, 8, null],
  ['gemini', 'compaction', 604_000, 5, null],
  ['copilot', 'compaction', 196_000, 7, null],
  ['copilot', 'subagent', 4000, 4, null],
  ['pi', 'compaction', 273_000, 4, null],
])('the real %s, %s, counts for one session', async (name, scenario, input, requests, cost) => {
  const { agent, db, home, saveAll, total, outputs } = setting(name)
  plantFixture(home, name, scenario)
  const saved = await saveAll()
  const expected = { tokens: { input, output: requests * 50, cacheRead: 0, cacheWrite: 0 }, cost }
  expect(total()).toMatchObject(expected)
  expect(Object.keys(outputs())).toEqual([saved.find(({ session }) => !session.parentNativeId).session.id])

  outdateSources(db)
  expect(countOutdated(db, [agent])).toBe(saved.length)
  for (const { session } of saved) rebuildIfOutdated(db, agent, session.nativeId)
  expect(total()).toMatchObject(expected)
  expect(countOutdated(db, [agent])).toBe(0)
})

// What each real agent recorded of a request with 1,200 tokens of input, 700 of them cached, and 25 + 15 of output.
const TOKENS = { input: 500, output: 40, cacheRead: 700, cacheWrite: 0 }
const codexUsage = (times = 1) => ({
  input_tokens: 1200 * times,
  cached_input_tokens: 700 * times,
  output_tokens: 40 * times,
  reasoning_output_tokens: 15 * times,
})
const codexLine = (time: number, type: string, payload: object) => ({ timestamp: isoTime(time), type, payload })
const tokenCount = (time: number, times: number) =>
  codexLine(time, 'event_msg', {
    type: 'token_count',
    info: { total_token_usage: codexUsage(times), last_token_usage: codexUsage() },
  })
const idAt = (time: number) => `${time.toString(16).padStart(12, '0').replace(/^.{8}/, '$&-')}-7000-8000-000000000000`
const openCodeReply = (time: number, tokens = {}) => ({
  id: `msg_${time}`,
  time: { created: time },
  cost: 0.0021,
  tokens: { input: 500, output: 25, reasoning: 15, cache: { read: 700, write: 0 }, ...tokens },
})

/** How a session opens, and its nth request. */
const FORMATS = {
  codex: [(time) => codexLine(time, 'session_meta', { id: idAt(time) }), tokenCount],
  gemini: [
    (time) => ({ sessionId: 'id', startTime: isoTime(time) }),
    (time, nth) => ({
      id: `reply-${nth}`,
      type: 'gemini',
      timestamp: isoTime(time),
      tokens: { input: 1200, output: 25, cached: 700, thoughts: 15, tool: 0, total: 1240 },
    }),
  ],
  pi: [
    (time) => ({ type: 'session', id: 'id', timestamp: isoTime(time) }),
    (time) => ({
      type: 'message',
      timestamp: isoTime(time),
      message: { role: 'assistant', content: [], usage: { ...TOKENS, cost: { total: 0.0021 } } },
    }),
  ],
  copilot: [
    (time) => ({ type: 'session.start', timestamp: isoTime(time), data: {} }),
    (time) => ({
      type: 'session.usage_record',
      timestamp: isoTime(time),
      data: { usage: { inputTokens: 1200, outputTokens: 40, cacheReadTokens: 700, reasoningTokens: 15 } },
    }),
  ],
  'opencode 1': [
    (time) => ({ type: 'session', info: { time: { created: time } } }),
    (time) => ({ type: 'message', info: openCodeReply(time, { total: 1240 }), parts: [] }),
  ],
  'opencode 2': [
    (time) => ({ type: 'session_v2', info: { time: { created: time } } }),
    (time) => ({ type: 'session_message', message: openCodeReply(time) }),
  ],
}

describe.each(Object.entries(FORMATS))('%s', (format, [opening, request]) => {
  const [name] = format.split(' ')

  test('a repeated request counts once, with the cache apart and reasoning as output', () => {
    const { read, total } = setting(name)
    read('one', [opening(NOON), request(NOON + 1, 1), request(NOON + 1, 1)])
    expect(total()).toMatchObject({ tokens: TOKENS, cost: ['pi', 'opencode'].includes(name) ? 0.0021 : null })
  })

  test('a fork that is saved first counts only its own requests, until its origin is forgotten', () => {
    const { db, read, outputs } = setting(name)
    const shared = [request(NOON + 1, 1), request(NOON + 20 * MINUTE, 2)]
    const fork = read('fork', [opening(NOON + 21 * MINUTE), ...shared, request(NOON + 22 * MINUTE, 3)])
    const origin = read('origin', [opening(NOON), ...shared, request(NOON + 23 * MINUTE, 4)])
    expect(outputs()).toEqual({ [origin.id]: 120, [fork.id]: 40 })
    deleteSession(db, origin)
    expect(outputs()).toEqual({ [fork.id]: 120 })
  })
})

test('Codex: history that is copied under new times, and a count that is repeated later, add nothing', () => {
  const { read, total } = setting('codex')
  const turn = (time: number, began: number) => codexLine(time, 'turn_context', { turn_id: idAt(began) })
  read('fork', [
    codexLine(NOON, 'session_meta', { id: idAt(NOON), forked_from_id: idAt(NOON - MINUTE) }),
    tokenCount(NOON + 1, 1),
    turn(NOON + 2000, NOON - MINUTE),
    tokenCount(NOON + 2000, 2),
    turn(NOON + MINUTE, NOON + MINUTE),
    tokenCount(NOON + MINUTE, 2),
    tokenCount(NOON + 2 * MINUTE, 3),
    tokenCount(NOON + 60 * MINUTE, 3),
  ])
  expect(total().tokens).toEqual(TOKENS)
})

test('OpenCode: requests of one millisecond in two sessions both count, and so does each step of an old message', () => {
  const { read, total } = setting('opencode')
  const [opening, request] = FORMATS['opencode 1']
  const step = { type: 'step-finish', ...openCodeReply(0, { total: 1240, output: 40 }) }
  read('one', [opening(NOON), request(NOON + 1)])
  read('two', [opening(NOON), { ...request(NOON + 1), parts: [step, step] }])
  expect(total().tokens.output).toBe(120)
})

test("Hermes: a session's totals replace the earlier ones", async () => {
  const { home, saveAll, total } = setting('hermes')
  const hermes = hermesDatabase(join(home, '.hermes'))
  hermes.session('one', { input_tokens: 100, output_tokens: 10 }).turn('Hello', 'Hi')
  await saveAll()
  hermes.db.exec(
    'UPDATE sessions SET input_tokens = 500, output_tokens = 40, cache_read_tokens = 700, estimated_cost_usd = 0.5',
  )
  await saveAll()
  expect(total()).toMatchObject({ tokens: TOKENS, cost: 0.5 })
})

describe('Claude Code', () => {
  function claude() {
    const given = setting('claude-code')
    const transcript = claudeTranscript(given.home, '/app')
    const block = (id: string, time: number, output_tokens: unknown, extra = {}, to = transcript) => {
      const usage = { input_tokens: 200, cache_read_input_tokens: 700, cache_creation_input_tokens: 300, output_tokens }
      const message = { id, model: 'sonnet', usage, content: [{ type: 'text', text: id }] }
      return to.chain({ type: 'assistant', message, timestamp: isoTime(time) }, extra)
    }
    return { ...given, transcript, block }
  }
  const costState = (costUSD: number, startTime = NOON) => ({
    type: 'cost-state',
    startTime,
    modelUsage: { sonnet: { costUSD } },
  })

  test('a reply counts by its last block, across saves, midnight and a transcript that is cut', async () => {
    const { transcript, block, save, total, outputs } = claude()
    const midnight = Date.UTC(2026, 2, 11)
    block('one', midnight - 1, 1)
    const early = readFileSync(transcript.path)
    await save(transcript.id)
    block('one', midnight + 1, 40)
    await save(transcript.id)
    rmSync(transcript.path)
    put(transcript.path, early)
    await save(transcript.id)
    expect(total().tokens).toEqual({ input: 200, output: 40, cacheRead: 700, cacheWrite: 300 })
    expect(outputs('day', { utcOffset: -60 })).toEqual({ '2026-03-10': 40 })
    expect(outputs('day', { utcOffset: 345 })).toEqual({ '2026-03-11': 40 })
  })

  test('a rewound turn counts, `since` is exact, and an absurd count is none', async () => {
    const { transcript, block, save, outputs } = claude()
    const prompt = transcript.prompt('Fix login')
    block('rewound', NOON + 1, 1)
    block('kept', NOON + 2, 10, { parentUuid: prompt })
    block('later', NOON + 30 * MINUTE, 100)
    for (const absurd of [-5, 1e300, '7', null]) block(`absurd ${absurd}`, NOON + 3, absurd)
    await save(transcript.id)
    expect(outputs('model')).toEqual({ sonnet: 111 })
    expect(outputs('project', { since: NOON + 2 })).toEqual({ '/app': 110 })
  })

  test.each([
    ['--fork-session', (id: string) => ({ requestSessionId: id }), [costState(1.5), costState(1.75)]],
    ['/branch', (id: string) => ({ forkedFrom: { sessionId: id } }), [costState(0.25, NOON + 1)]],
  ])('%s repeats neither tokens nor cost', async (_, markOf, costs) => {
    const { db, home, transcript, block, save, total, outputs } = claude()
    const forked = claudeTranscript(home, '/app')
    block('shared', NOON, 40)
    transcript.line(costState(1))
    block('shared', NOON, 40, markOf(transcript.id), forked)
    block('own', NOON + 1, 2, {}, forked)
    for (const cost of costs) forked.line(cost)
    const [fork, origin] = [await save(forked.id), await save(transcript.id)]
    expect(outputs()).toEqual({ [origin.id]: 40, [fork.id]: 2 })
    expect(total({ since: NOON })).toMatchObject({ tokens: { output: 42 }, cost: 1.25 })
    deleteSession(db, fork)
    expect(outputs()).toEqual({ [origin.id]: 40 })
  })

  test('a copy without a mark counts once, and still counts when the other is forgotten', async () => {
    const { db, home, transcript, block, save, outputs } = claude()
    const copied = claudeTranscript(home, '/app')
    for (const each of [transcript, copied]) block('shared', NOON, 40, {}, each)
    const [first, second] = [await save(transcript.id), await save(copied.id)]
    expect(outputs()).toEqual({ [first.id]: 40 })
    deleteSession(db, first)
    expect(outputs()).toEqual({ [second.id]: 40 })
  })
})

describe('days are summed as their requests are', () => {
  const HOUR = 60 * MINUTE

  /** One token every 25 minutes for three days, in turns for two agents. */
  function spend(db, start: number) {
    const sessions = ['codex', 'claude-code', 'codex'].map((agent, at) =>
      openSession(db, agent, `${start} ${at}`, start),
    )
    const times = Array.from({ length: 173 }, (_, at) => start + at * 25 * MINUTE)
    times.forEach((time, at) => {
      const request = { key: `${time}`, time, input: 0, output: 1, cacheRead: 0, cacheWrite: 0 }
      addTokens(db, sessions[at % 3].id, [request])
    })
    return { sessions, times }
  }
  function byDate(times: number[], offset: number) {
    const counts = {}
    for (const time of times) {
      const date = new Date(time + offset * MINUTE).toISOString().slice(0, 10)
      counts[date] = (counts[date] ?? 0) + 1
    }
    return counts
  }

  test.each([-600, 1, 345])('%i minutes east, from any moment', (utcOffset) => {
    const { db, outputs } = setting('codex')
    // A quarter is dated by its start.
    const { times } = spend(db, NOON)
    for (const since of [0, NOON + 26 * MINUTE, NOON + 40 * HOUR]) {
      const quarters = times.filter((time) => time >= since).map((time) => time - (time % (15 * MINUTE)))
      expect(outputs('day', { utcOffset, since })).toEqual(byDate(quarters, utcOffset))
    }
  })

  test("with summer time, where the zone is the daemon's own", () => {
    vi.stubEnv('TZ', 'America/New_York')
    onTestFinished(() => void vi.unstubAllEnvs())
    const { db, outputs } = setting('codex')
    const change = Date.UTC(2026, 2, 8, 7)
    const { times } = spend(db, change - 36 * HOUR)
    const local = times.map((time) => time - (time % (15 * MINUTE)) + (time < change ? 0 : HOUR))
    expect(outputs('day', { utcOffset: -new Date().getTimezoneOffset() })).toEqual(byDate(local, -300))
  })

  test('with summer time in a zone that is named, and by the offset where the name is not known', () => {
    const { db, outputs } = setting('codex')
    const change = Date.UTC(2026, 10, 1, 6)
    const quarters = spend(db, change - 36 * HOUR).times.map((time) => time - (time % (15 * MINUTE)))
    const local = quarters.map((time) => time + (time < change ? HOUR : 0))
    expect(outputs('day', { timeZone: 'America/New_York', utcOffset: -300 })).toEqual(byDate(local, -300))
    expect(outputs('day', { timeZone: 'Asia/Kathmandu' })).toEqual(byDate(quarters, 345))
    expect(outputs('day', { timeZone: 'XYZ5', utcOffset: -300 })).toEqual(byDate(quarters, -300))
    expect(() => outputs('day', { timeZone: 'XYZ5' })).toThrow('No time zone is named "XYZ5".')
  })

  test("each agent's share of a day is given only when it is asked for", () => {
    const { db } = setting('codex')
    const { times } = spend(db, NOON)
    const { rows } = usageOf(db, { by: 'day', utcOffset: 0, shares: true })
    const daysOf = (name: string) =>
      Object.fromEntries(rows.map(({ key, shares }) => [key, shares.find(({ agent }) => agent === name).tokens.output]))
    const claudes = times.filter((_, at) => at % 3 === 1)
    const others = times.filter((_, at) => at % 3 !== 1)
    expect([daysOf('claude-code'), daysOf('codex')]).toEqual([byDate(claudes, 0), byDate(others, 0)])
    expect(usageOf(db, { by: 'day', utcOffset: 0 }).rows).toEqual(rows.map(({ shares, ...row }) => row))
  })

  test.each(['day', 'agent', 'session'])('a limit by %s cuts the rows, counts the rest and leaves the totals', (by) => {
    const { db } = setting('codex')
    spend(db, NOON)
    // The last begins within a quarter that holds its day's only request.
    for (const since of [0, NOON + 700 * MINUTE]) {
      const { agents, rows } = usageOf(db, { by, since, utcOffset: 1 })
      for (const limit of [1, rows.length, 9]) {
        const more = Math.max(0, rows.length - limit)
        expect(usageOf(db, { by, since, utcOffset: 1, limit })).toEqual({ agents, rows: rows.slice(0, limit), more })
      }
    }
  })

  test('after a session is deleted, and after a recount', () => {
    const { db, outputs } = setting('codex')
    const { sessions, times } = spend(db, NOON)
    db.run('DELETE FROM sessions WHERE id = ?', sessions[0].id)
    const left = byDate(
      times.filter((_, at) => at % 3 > 0),
      60,
    )
    expect(outputs('day', { utcOffset: 60 })).toEqual(left)
    recountTokens(db)
    expect(outputs('day', { utcOffset: 60 })).toEqual(left)
    db.run('DELETE FROM sessions')
    expect(db.all('SELECT * FROM token_sums')).toEqual([])
  })
})
