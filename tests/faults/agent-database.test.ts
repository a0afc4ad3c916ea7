import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { hermesDatabase } from '../support/hermes-database.ts'
import { opencodeDatabase } from '../support/opencode-database.ts'
import { sandbox } from '../support/sandbox.ts'

/** An agent's first or second database, with a session in it. */
const databases = {
  opencode(home, id) {
    const { db, session } = opencodeDatabase({ home, name: id === 'first' ? 'opencode.db' : 'opencode-dev.db' })
    return { db, turn: session(id).turn }
  },
  hermes(home, id) {
    const { db, session } = hermesDatabase(join(home, id === 'first' ? '.hermes' : '.hermes/profiles/work'))
    const { turn } = session(id)
    return { db, turn: (words) => turn(words, `re: ${words}`) }
  },
}

const LOCK = [
  'PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT',
  'PRAGMA locking_mode = NORMAL; BEGIN EXCLUSIVE; COMMIT',
]
const renamed = (table, from, to) => [
  `ALTER TABLE ${table} RENAME ${from} TO ${to}`,
  `ALTER TABLE ${table} RENAME ${to} TO ${from}`,
]
const moved = (table) => [`ALTER TABLE ${table} RENAME TO turns`, `ALTER TABLE turns RENAME TO ${table}`]
const UNKNOWN = /\.db has a layout that this Handshake does not know[\s\S]*Update Handshake/

describe.each([
  ['opencode', 'is locked', LOCK, /opencode\.db is locked/],
  ['opencode', 'has lost a table', moved('part'), UNKNOWN],
  ['opencode', 'has lost a column', renamed('part', 'data', 'body'), UNKNOWN],
  ['hermes', 'is locked', LOCK, /state\.db is locked/],
  ['hermes', 'has lost a table', moved('messages'), UNKNOWN],
  ['hermes', 'has lost a column', renamed('messages', 'content', 'body'), UNKNOWN],
])('while a database of %s %s', (agent, _, [begin, end], message) => {
  test('that is reported, all else is saved, and it catches up afterwards', async () => {
    const box = sandbox()
    const [first, second] = ['first', 'second'].map((id) => databases[agent](box.home, id))
    const words = async (id) => wordsOf((await box.json(['show', id])).messages)
    first.turn('one')
    await box.json(['sync'])
    await box.json(['daemon', 'stop'])

    first.turn('two')
    first.db.exec(begin)
    second.turn('elsewhere')
    claudeTranscript(box.home, box.project, { id: 'other' }).turn('ask', 'answer')
    expect(await box.run(['sync'])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) })
    expect(await box.run(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringMatching(message) })
    expect(await box.json(['list'])).toHaveLength(3)
    expect(await words('first')).toEqual(['one', 're: one'])
    expect(await words('second')).toEqual(['elsewhere', 're: elsewhere'])

    first.db.exec(end)
    await box.json(['sync'])
    expect(await words('first')).toEqual(['one', 're: one', 'two', 're: two'])
  })
})
