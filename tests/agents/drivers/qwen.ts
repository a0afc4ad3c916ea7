import { rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { put } from '../../support/scratch.ts'
import { type Call, CONTEXT_WINDOW } from '../model/dialect.ts'
import { type Driver, filesUnder } from './driver.ts'

const MODEL = 'own-model'

const storedFiles = (home: string) => filesUnder(join(home, '.qwen/projects'))
const read = (path: string): Call => ({ name: 'read_file', input: { file_path: path } })

export const qwen: Driver = {
  name: 'qwen',
  executable: 'qwen',
  release: { package: '@qwen-code/qwen-code', version: '0.24.4', program: '.bin/qwen' },
  model: MODEL,
  instructionsFile: 'QWEN.md',
  screen: { flags: [], ready: /Type your message/, picker: '/resume', unfold: ['C-o'] },

  configure({ home, modelUrl }) {
    const generationConfig = { contextWindowSize: CONTEXT_WINDOW, modalities: { image: true } }
    const settings = {
      model: { name: MODEL },
      modelProviders: { openai: [{ id: MODEL, envKey: 'ACME_KEY', baseUrl: `${modelUrl}/v1`, generationConfig }] },
      security: { auth: { selectedType: 'openai' } },
      // On a busy machine, its terminal emulator loses the output of a quick command.
      tools: { approvalMode: 'yolo', useRipgrep: false, shell: { enableInteractiveShell: false } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
      // Each of these asks the model beside the conversation, and would take the script's next step.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
    }
    put(join(home, '.qwen/settings.json'), JSON.stringify(settings, null, 2))
    return { QWEN_CODE_MAX_TOOL_CONCURRENCY: '1', ACME_KEY: 'scripted', QWEN_CODE_SUPPRESS_YOLO_WARNING: '1' }
  },

  start: (prompt) => ['-p', prompt],
  resume: (nativeId, prompt) => ['--resume', nativeId, '-p', prompt],

  sessions: (home) =>
    storedFiles(home)
      .filter((path) => /\/chats\/[\da-f-]{36}\.jsonl$/.test(path))
      .map((path) => basename(path, '.jsonl')),

  deleteTranscript(home, nativeId) {
    for (const path of storedFiles(home)) if (path.includes(nativeId)) rmSync(path)
  },

  tools: {
    // It stops reading as a command exits, and so may lose the output of one that ends at once, or beside another.
    shell: (command) => ({ name: 'run_shell_command', input: { command: `trap 'sleep 1' EXIT; ${command}` } }),
    read,
    viewImage: read,
    edit: (path, oldLine, newLine) => ({
      name: 'edit',
      input: { file_path: path, old_string: oldLine, new_string: newLine },
    }),
    write: (path, line) => ({ name: 'write_file', input: { file_path: path, content: `${line}\n` } }),
  },
}
