import { rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { put } from '../../support/scratch.ts'
import { type Driver, filesUnder, PLATFORM } from './driver.ts'

const MODEL = 'claude-sonnet-4-6'
const API_KEY = 'scripted'

const storedFiles = (home: string) => filesUnder(join(home, '.claude/projects'))

export const claudeCode: Driver = {
  name: 'claude-code',
  executable: 'claude',
  release: {
    package: '@anthropic-ai/claude-code',
    version: '2.1.358',
    program: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  },
  model: MODEL,
  instructionsFile: 'CLAUDE.md',
  screen: { flags: [], ready: /accept edits on/, picker: '/resume', unfold: ['C-o', 'g'] },

  configure({ home, project, modelUrl }) {
    const firstRunAnswers = {
      hasCompletedOnboarding: true,
      hasSeenAutoDefaultNudge: true,
      hasSeenAutoDefaultNotice: true,
      customApiKeyResponses: { approved: [API_KEY], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }
    const settings = {
      model: MODEL,
      permissions: { defaultMode: 'acceptEdits', allow: ['Bash', 'Read', 'Edit', 'Write', 'Agent'] },
    }
    put(join(home, '.claude.json'), JSON.stringify(firstRunAnswers))
    put(join(home, '.claude/settings.json'), JSON.stringify(settings, null, 2))
    return {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: API_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '0',
    }
  },

  start: (prompt) => ['-p', prompt],
  resume: (nativeId, prompt) => ['-p', '--resume', nativeId, prompt],

  sessions: (home) =>
    storedFiles(home)
      .filter((path) => /\/[\da-f-]{36}\.jsonl$/.test(path))
      .map((path) => basename(path, '.jsonl')),

  deleteTranscript(home, nativeId) {
    for (const path of storedFiles(home)) if (path.includes(nativeId)) rmSync(path)
  },

  tools: {
    shell: (command) => ({ name: 'Bash', input: { command } }),
    read: (path) => ({ name: 'Read', input: { file_path: path } }),
    viewImage: (path) => ({ name: 'Read', input: { file_path: path } }),
    edit: (path, oldLine, newLine) => ({
      name: 'Edit',
      input: { file_path: path, old_string: oldLine, new_string: newLine },
    }),
    write: (path, line) => ({ name: 'Write', input: { file_path: path, content: `${line}\n` } }),
  },
}

/** Signs in with a subscription. With an API key, Claude Code takes every 429 for a throttle. */
export function subscribe(env: Record<string, string>): void {
  delete env.ANTHROPIC_API_KEY
  env.CLAUDE_CODE_OAUTH_TOKEN = API_KEY
}
