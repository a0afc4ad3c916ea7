import { expect, test } from 'vitest'
import { compactSession } from '../../../../../tests/support/compacted.ts'
import { claude, HOUR, MINUTE, played, SECOND, START } from '../../../../../tests/support/played-sessions.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { codex } from '../../system/agents/codex/index.ts'
import { markCarried } from '../../system/store/messages.ts'
import { allowanceOf } from './allowance.ts'

const RESET = START + 2 * HOUR
const SOON = START + 10 * MINUTE

function limited(row = claude.limit(RESET)) {
  const run = played(claudeCode)
  run.write(1, claude.prompt('Go'), claude.reply('Going'))
  run.write(2, claude.prompt('More'), row)
  return { ...run, other: played(claudeCode, run.db), at: (now: number) => allowanceOf(run.db, 'claude-code', now) }
}

test('an agent is limited until the reset, and no other with it', () => {
  const { db, at } = limited()
  expect(at(RESET - 1)).toEqual({ limited: true, resetsAt: RESET, usedPercent: null })
  expect(at(RESET)).toEqual({ limited: false, resetsAt: null, usedPercent: null })
  expect(allowanceOf(db, 'codex', SOON).limited).toBe(false)
})

test('a reply ends it even once that has been compacted', () => {
  const { db, other, at } = limited()
  other.write(60, claude.prompt('With another model'), claude.reply('Hello'))
  other.write(90, claude.prompt('Thanks'))
  for (const id of db.column('SELECT id FROM sessions')) compactSession(db, id)
  expect(at(SOON).limited).toBe(false)
})

test('without a reset time it is limited for an hour', () => {
  const { at } = limited(claude.error('Credit balance is too low'))
  expect([at(START + 59 * MINUTE), at(START + 61 * MINUTE).limited]).toMatchObject([
    { limited: true, resetsAt: null },
    false,
  ])
})

test.each([
  ['words', claude.reply('Hello')],
  ['a bare call', claude.call()],
])('%s from the model in any session end it, but a prompt does not', (_, reply) => {
  const { other, at } = limited()
  other.write(60, claude.prompt('With another model'))
  expect(at(SOON).limited).toBe(true)
  other.write(61, reply)
  expect(at(SOON).limited).toBe(false)
})

test("a shell escape, a restored copy and another machine's session are no reply", () => {
  const { db, write, other, at } = limited()
  write(60, claude.prompt('<bash-input>ls</bash-input>'))
  markCarried(db, other.write(61, claude.prompt('Go'), claude.reply('Going')).id)
  const imported = played(claudeCode, db).write(62, claude.prompt('Elsewhere'), claude.reply('Fine'))
  db.run(`INSERT INTO origins (session, origin) VALUES (?, '{}')`, imported.id)
  expect(at(SOON).limited).toBe(true)
})

test('the share used is that of the fullest window, by its newest reading, and lapses with it', () => {
  const window = (used_percent: number, resetsAt: number) => ({ used_percent, resets_at: resetsAt / SECOND })
  const count = (short: number, limit_id = 'codex') => ({
    type: 'event_msg',
    payload: {
      type: 'token_count',
      rate_limits: { limit_id, primary: window(short, RESET), secondary: window(30, RESET + HOUR) },
    },
  })
  const { db, write } = played(codex)
  write(20, count(72.5))
  write(30, count(99, 'codex_other_model'))
  played(codex, db).write(10, count(5))
  expect([SOON, RESET, RESET + HOUR].map((now) => allowanceOf(db, 'codex', now))).toEqual([
    { limited: false, usedPercent: 72.5, resetsAt: RESET },
    { limited: false, usedPercent: 30, resetsAt: RESET + HOUR },
    { limited: false, usedPercent: null, resetsAt: null },
  ])
})
