// What a user sees of a session does not change when it is compacted.
import { readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { joinDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

const LAST_WEEK = Date.now() - 7 * 86_400_000

function countPacks(path: string) {
  const db = joinDatabase(path, () => {})
  const count = db.value('SELECT count(*) FROM packs')
  db.connection.close()
  return count
}

test('a compacted session is shown, found, exported, put back, rewound and forgotten as any other', async () => {
  const box = sandbox()
  const { database } = locateHome(box.env)
  box.program('claude')
  const transcript = claudeTranscript(box.home, box.project, { at: () => LAST_WEEK })
  const fork = transcript.turn('first naïve 修复 🙂', 'one')
  for (let step = 0; step < 60; step++) {
    transcript.tool('Bash', { command: `make step${step}` }, 'é "out"\n'.repeat(400))
    transcript.turn(`ask ${step}`, `quokka${step} \\é`)
  }
  await box.json(['sync'])
  const page = join(box.home, 'session.md')
  async function read() {
    await box.json(['export', transcript.id, '-o', page])
    return {
      shown: (await box.json(['show', transcript.id, '--all', '--full'])).messages,
      found: await box.json(['search', 'quokka7']),
      usage: await box.json(['usage', '--since', '30d']),
      exported: readFileSync(page, 'utf8').replace(/as of \S+/, ''),
    }
  }
  const before = await read()
  expect(before.exported).toContain('first naïve 修复 🙂')
  expect(JSON.stringify(before.found)).toContain('quokka7')

  await box.json(['storage', '--prune'])
  expect(countPacks(database)).toBeGreaterThan(1)
  expect(await read()).toEqual(before)

  const original = readFileSync(transcript.path, 'utf8')
  rmSync(transcript.path)
  await box.json(['restore', transcript.id, '--agent', 'claude-code'])
  expect(readFileSync(transcript.path, 'utf8').slice(0, original.length)).toBe(original)

  transcript.prompt('instead', { parentUuid: fork })
  await box.json(['sync'])
  const { messages } = await box.json(['show', transcript.id])
  expect(messages.map(({ parts }) => parts[0].text)).toEqual(['first naïve 修复 🙂', 'one', 'instead'])

  await box.json(['forget', transcript.id, '--yes'])
  expect([countPacks(database), readFileSync(database).includes('quokka')]).toEqual([0, false])
})

test('a compaction that fails does not keep `storage --prune` from pruning', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project, { at: () => LAST_WEEK })
  transcript.turn('first', 'one')
  await box.json(['sync'])
  await box.json(['daemon', 'stop'])
  const { database } = locateHome(box.env)
  const db = joinDatabase(database, () => {})
  db.connection.exec(`
    CREATE TRIGGER refuse BEFORE INSERT ON packs BEGIN SELECT raise(ABORT, 'no room'); END;
    CREATE TABLE filler AS SELECT zeroblob(5000000);
    DROP TABLE filler`)
  db.connection.close()
  expect(statSync(database).size).toBeGreaterThan(5_000_000)

  expect((await box.run(['storage', '--prune'])).code).toBe(1)
  expect(statSync(database).size).toBeLessThan(2_000_000)
})
