import { rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { put } from '../../support/scratch.ts'
import { sealedAgents } from '../harness/seal.ts'
import { type Call, CONTEXT_WINDOW } from '../model/dialect.ts'
import { type Driver, filesUnder, PLATFORM } from './driver.ts'

const MODEL = 'own-model'

const store = (home: string) => join(home, '.copilot/session-state')
const view = (path: string): Call => ({ name: 'view', input: { path } })

export const copilot: Driver = {
  name: 'copilot',
  executable: 'copilot',
  release: { package: '@github/copilot', version: '1.0.102', program: `@github/copilot-${PLATFORM}/copilot` },
  model: MODEL,
  withholdsToolImages: true,
  instructionsFile: 'AGENTS.md',
  screen: { flags: [], ready: /\/ commands · \? help/, picker: '/resume', unfold: ['C-o', 'C-Home'] },

  configure({ home, project, modelUrl }) {
    put(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [project], appTipShown: true }, null, 2))
    put(join(home, '.copilot/settings.json'), JSON.stringify({ banner: 'never', showTipsOnStartup: false }, null, 2))
    return {
      COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`,
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: String(CONTEXT_WINDOW),
      COPILOT_MODEL: MODEL,
      // Approves the tools. "true" would also trust every folder.
      COPILOT_ALLOW_ALL: '1',
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      // Otherwise the program unpacks 235 MB into each home. This copy goes when the release is installed anew.
      COPILOT_PKG_CACHE_HOME: join(sealedAgents(), '../copilot/unpacked'),
    }
  },

  start: (prompt) => ['-p', prompt],
  resume: (nativeId, prompt) => ['--resume', nativeId, '-p', prompt],

  sessions: (home) =>
    filesUnder(store(home)).flatMap((path) => (basename(path) === 'events.jsonl' ? basename(dirname(path)) : [])),

  deleteTranscript: (home, nativeId) => rmSync(join(store(home), nativeId), { recursive: true }),

  tools: {
    shell: (command) => ({ name: 'bash', input: { command, description: 'Run a command' } }),
    read: view,
    viewImage: view,
    edit: (path, oldLine, newLine) => ({ name: 'edit', input: { path, old_str: oldLine, new_str: newLine } }),
    write: (path, line) => ({ name: 'create', input: { path, file_text: `${line}\n` } }),
  },
}
