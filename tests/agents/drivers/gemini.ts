import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../../support/scratch.ts'
import type { Call } from '../model/dialect.ts'
import { type Driver, filesUnder } from './driver.ts'

const MODEL = 'gemini-3.1-pro-preview-customtools'

const chats = (home: string) => filesUnder(join(home, '.gemini/tmp')).filter((path) => /\/chats\/session-/.test(path))
const idOf = (path: string): string => JSON.parse(readFileSync(path, 'utf8').split('\n', 1)[0] ?? '').sessionId
const read = (path: string): Call => ({ name: 'read_file', input: { file_path: path } })

export const gemini: Driver = {
  name: 'gemini',
  executable: 'gemini',
  release: { package: '@google/gemini-cli', version: '0.72.0', program: '.bin/gemini' },
  model: MODEL,
  forgetsHeadlessErrors: true,
  instructionsFile: 'GEMINI.md',
  screen: { flags: [], ready: /Type your message/, picker: '/resume', unfold: [] },

  configure({ home, project, modelUrl }) {
    const settings = {
      model: { name: MODEL },
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }
    put(join(home, '.gemini/settings.json'), JSON.stringify(settings, null, 2))
    put(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [project]: 'TRUST_FOLDER' }))
    // Without this, it starts a second Node only to give it a larger heap.
    return { GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_API_KEY: 'scripted', GEMINI_CLI_NO_RELAUNCH: 'true' }
  },

  start: (prompt) => ['--yolo', '-p', prompt],
  resume: (nativeId, prompt) => ['--yolo', '--resume', nativeId, '-p', prompt],

  sessions: (home) => [...new Set(chats(home).map(idOf))],

  deleteTranscript(home, nativeId) {
    for (const path of chats(home)) if (idOf(path) === nativeId) rmSync(path)
  },

  tools: {
    shell: (command) => ({ name: 'run_shell_command', input: { command } }),
    read,
    viewImage: read,
    edit: (path, oldLine, newLine) => ({
      name: 'replace',
      input: { file_path: path, instruction: 'Change one line', old_string: oldLine, new_string: newLine },
    }),
    write: (path, line) => ({ name: 'write_file', input: { file_path: path, content: `${line}\n` } }),
  },
}
