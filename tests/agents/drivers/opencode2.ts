import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { withSnapshot } from '../../../packages/daemon/src/system/agents/sqlite-file.ts'
import { type Driver, PLATFORM } from './driver.ts'
import { databaseOf, opencode, withDatabase } from './opencode.ts'

const DATABASE = databaseOf(opencode.name)
const PACKAGE = `@opencode/cli-${PLATFORM}`
/** Otherwise a run leaves a shared server behind, which also goes on with a turn when the run is killed. */
const STANDALONE = '--standalone'

/** It takes the settings of 1.x as they are. */
export const opencode2: Driver = {
  ...opencode,
  name: 'opencode2',
  agent: opencode.name,
  release: { package: PACKAGE, version: '2.2.5', program: `${PACKAGE}/bin/opencode` },
  screen: { ...opencode.screen, flags: [STANDALONE] },

  start: (prompt) => [...opencode.start(prompt), STANDALONE],
  resume: (nativeId, prompt) => [...opencode.resume(nativeId, prompt), STANDALONE],

  sessions(home) {
    const list = (database: Database.Database) =>
      database.prepare<[], string>('SELECT id FROM session_v2 WHERE parent_id IS NULL').pluck().all()
    return withSnapshot(join(home, DATABASE), (database, has) => (has('session_v2') ? list(database) : [])) ?? []
  },

  deleteTranscript(home, nativeId) {
    // Foreign keys take the messages along, as in `opencode session delete`.
    withDatabase(join(home, DATABASE), (database) => {
      database.prepare('DELETE FROM session_v2 WHERE ? IN (id, parent_id)').run(nativeId)
      database.prepare('DELETE FROM event_sequence WHERE aggregate_id = ?').run(nativeId)
    })
  },

  tools: {
    shell: (command) => ({ name: 'shell', input: { command } }),
    read: (path) => ({ name: 'read', input: { path } }),
    viewImage: (path) => ({ name: 'read', input: { path } }),
    edit: (path, oldString, newString) => ({ name: 'edit', input: { path, oldString, newString } }),
    write: (path, line) => ({ name: 'write', input: { path, content: `${line}\n` } }),
  },
}
