import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../../support/scratch.ts'
import { type Call, CONTEXT_WINDOW } from '../model/dialect.ts'
import { type Driver, filesUnder } from './driver.ts'

const MODEL = 'own-model'

const transcripts = (home: string) => filesUnder(join(home, '.pi/agent/sessions'))
const read = (path: string): Call => ({ name: 'read', input: { path } })

export const pi: Driver = {
  name: 'pi',
  executable: 'pi',
  release: {
    package: '@mariozechner/pi-coding-agent',
    movedTo: '@earendil-works/pi-coding-agent',
    version: '0.73.1',
    program: '.bin/pi',
  },
  model: MODEL,
  instructionsFile: 'AGENTS.md',
  screen: { flags: [], ready: /\(auto\) .*own-model/, picker: '/resume', unfold: ['C-o'] },

  configure({ home, modelUrl }) {
    const acme = {
      api: 'openai-completions',
      baseUrl: `${modelUrl}/v1`,
      apiKey: 'scripted',
      models: [{ id: MODEL, input: ['text', 'image'], contextWindow: CONTEXT_WINDOW }],
    }
    const settings = {
      defaultProvider: 'acme',
      defaultModel: MODEL,
      retry: { baseDelayMs: 1 },
      // Lets a short conversation be compacted.
      compaction: { keepRecentTokens: 10 },
    }
    put(join(home, '.pi/agent/models.json'), JSON.stringify({ providers: { acme } }, null, 2))
    put(join(home, '.pi/agent/settings.json'), JSON.stringify(settings, null, 2))
    return { PI_OFFLINE: '1' }
  },

  start: (prompt) => ['-p', prompt],
  resume: (nativeId, prompt) => ['--session', nativeId, '-p', prompt],

  sessions: (home) => transcripts(home).flatMap((path) => path.match(/[\da-f-]{36}(?=\.jsonl$)/) ?? []),

  deleteTranscript(home, nativeId) {
    for (const path of transcripts(home)) if (path.includes(nativeId)) rmSync(path)
  },

  tools: {
    shell: (command) => ({ name: 'bash', input: { command } }),
    read,
    viewImage: read,
    edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
    write: (path, line) => ({ name: 'write', input: { path, content: `${line}\n` } }),
  },
}
