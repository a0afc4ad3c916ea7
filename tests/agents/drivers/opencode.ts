import { join } from 'node:path'
import Database from 'better-sqlite3'
import { withSnapshot } from '../../../packages/daemon/src/system/agents/sqlite-file.ts'
import { put } from '../../support/scratch.ts'
import { type Driver, PLATFORM } from './driver.ts'

const MODEL = 'own-model'
const DISABLED = ['AUTOUPDATE', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'MODELS_FETCH']

export const databaseOf = (name: string): string => `.local/share/${name}/${name}.db`

/** Only while OpenCode is not running: it exits if it meets this connection's lock as it starts. */
export function withDatabase<T>(path: string, use: (database: Database.Database) => T): T {
  const database = new Database(path, { fileMustExist: true })
  try {
    return use(database)
  } finally {
    database.close()
  }
}

/** OpenCode 1.x, or a fork of it. */
export const familyDriver = (name: string, release: Driver['release']): Driver => ({
  name,
  executable: name,
  release,
  model: MODEL,
  instructionsFile: 'AGENTS.md',
  screen: { flags: [], ready: /ctrl\+p commands/, picker: '/sessions', unfold: [] },

  configure({ home, modelUrl }) {
    const model = {
      limit: { context: 200_000, output: 8000 },
      modalities: { input: ['text', 'image'], output: ['text'] },
    }
    const acme = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${modelUrl}/v1` },
      models: { [MODEL]: model },
    }
    const settings = { model: `acme/${MODEL}`, provider: { acme }, permission: 'allow', share: 'disabled' }
    put(join(home, `.config/${name}/${name}.json`), JSON.stringify(settings, null, 2))
    return {
      ...Object.fromEntries(DISABLED.map((what) => [`${name.toUpperCase()}_DISABLE_${what}`, '1'])),
      // With any plugin present, OpenCode waits over a minute for a registry that it cannot reach.
      npm_config_offline: 'true',
    }
  },

  // OpenCode puts quotes around an argument that has a space in it.
  start: (prompt) => ['run', ...prompt.split(' ')],
  resume: (nativeId, prompt) => ['run', '--session', nativeId, ...prompt.split(' ')],

  sessions(home) {
    const list = (database: Database.Database) =>
      database.prepare<[], string>('SELECT id FROM session WHERE parent_id IS NULL').pluck().all()
    return withSnapshot(join(home, databaseOf(name)), list) ?? []
  },

  deleteTranscript(home, nativeId) {
    // Foreign keys take the messages, parts and events along, as in `opencode session delete`.
    withDatabase(join(home, databaseOf(name)), (database) => {
      database.prepare('DELETE FROM session WHERE ? IN (id, parent_id)').run(nativeId)
      database.prepare('DELETE FROM event_sequence WHERE aggregate_id = ?').run(nativeId)
    })
  },

  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run a command' } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    viewImage: (filePath) => ({ name: 'read', input: { filePath } }),
    edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
    write: (filePath, line) => ({ name: 'write', input: { filePath, content: `${line}\n` } }),
  },
})

export const opencode = familyDriver('opencode', {
  package: 'opencode-ai',
  version: '1.19.5',
  program: `opencode-${PLATFORM}/bin/opencode`,
})
