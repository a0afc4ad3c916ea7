import { spawnSync } from 'node:child_process'
import { copyFileSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, it, onTestFinished } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { withSnapshot } from './sqlite-file.ts'

const TABLES = `CREATE TABLE migration (id); CREATE TABLE turn (text); INSERT INTO turn VALUES ('one');`
const WAL = 'PRAGMA journal_mode = WAL;'
const SECOND_TURN = `INSERT INTO turn VALUES ('two');`

const turns = (db) => db.prepare('SELECT text FROM turn').pluck().all()

/** Runs SQL in a process of its own that, like OpenCode, waits for no lock. */
function agentRuns(path, sql, end = 'db.close()') {
  const script = `
    const Database = require(${JSON.stringify(createRequire(import.meta.url).resolve('better-sqlite3'))})
    const db = new Database(process.argv[1], { timeout: 0 }).exec(process.argv[2]); ${end}`
  expect(spawnSync(process.execPath, ['-e', script, path, sql], { encoding: 'utf8' }).stderr).toBe('')
}
const CRASH = `process.kill(process.pid, 'SIGKILL')`

function databaseAfter(sql, end = undefined) {
  const path = put(join(scratchFolder(), '50% of it? #1', 'agent.db'), '')
  agentRuns(path, sql, end)
  return path
}

function readWhile(path, meanwhile) {
  const pending = [meanwhile]
  return withSnapshot(path, (db) => {
    const seen = turns(db)
    pending.pop()?.()
    return seen
  })
}

it('reads a closed database under its own name, and leaves nothing beside it', () => {
  const path = databaseAfter(WAL + TABLES)
  expect(withSnapshot(path, (db) => [db.name, turns(db)])).toEqual([path, ['one']])
  expect(readdirSync(dirname(path))).toEqual(['agent.db'])
})

it.each([
  ['switch a new database to WAL mode', TABLES, WAL],
  ['take a closed database for itself', WAL + TABLES, 'PRAGMA locking_mode = EXCLUSIVE;'],
])('lets an agent %s during a read, and then reads again', (_, before, start) => {
  const path = databaseAfter(before)
  expect(readWhile(path, () => agentRuns(path, start + SECOND_TURN))).toEqual(['one', 'two'])
})

it("reads the WAL of an agent that crashed without rebuilding its index, which would lock the agent's next start out", () => {
  const path = databaseAfter(WAL + TABLES, CRASH)
  const outdated = Buffer.alloc(32_768, 1)
  put(`${path}-shm`, outdated)
  expect(withSnapshot(path, turns)).toEqual(['one'])
  expect(readFileSync(`${path}-shm`).equals(outdated)).toBe(true)

  expect(readWhile(path, () => agentRuns(path, WAL + SECOND_TURN))).toEqual(['one'])
  expect(withSnapshot(path, turns)).toEqual(['one', 'two'])
})

it('finds the WAL behind a link, and in a backup that left the index out', () => {
  const path = databaseAfter(WAL + TABLES, CRASH)
  const [link, backup] = ['link.db', 'backup.db'].map((name) => join(scratchFolder(), name))
  symlinkSync(path, link)
  for (const suffix of ['', '-wal']) copyFileSync(path + suffix, backup + suffix)
  expect([link, backup].map((each) => withSnapshot(each, turns))).toEqual([['one'], ['one']])
})

it.each([
  ['ends after its header', (wal) => wal.subarray(0, 32)],
  ['is all zeros', (wal) => Buffer.alloc(wal.length)],
])('passes over a WAL that %s, as its agent would', (_, damage) => {
  const path = databaseAfter(WAL + TABLES)
  agentRuns(path, SECOND_TURN, CRASH)
  put(`${path}-wal`, damage(readFileSync(`${path}-wal`)))
  expect(withSnapshot(path, turns)).toEqual(['one'])
})

it('blames an error on a write that came in between, and only then', () => {
  const path = databaseAfter(WAL + TABLES)
  const fail = () => {
    throw new Error('torn')
  }
  expect(() => readWhile(path, fail)).toThrow('torn')
  const writeAndFail = () => {
    agentRuns(path, SECOND_TURN)
    fail()
  }
  expect(readWhile(path, writeAndFail)).toEqual(['one', 'two'])
})

it('gives up on a database that never holds still', () => {
  const path = databaseAfter(WAL + TABLES)
  let time = 0
  expect(() => withSnapshot(path, () => utimesSync(path, ++time, time))).toThrow('is locked by another program')
})

it('does not read a half-written database that has no WAL', () => {
  const path = databaseAfter(TABLES)
  const agent = new Database(path).exec(`BEGIN; ${SECOND_TURN}`)
  onTestFinished(() => void agent.close())
  expect(existsSync(`${path}-journal`)).toBe(true)
  expect(() => withSnapshot(path, turns)).toThrow('is locked by another program')
  agent.exec('COMMIT')
  expect(withSnapshot(path, turns)).toEqual(['one', 'two'])
})
