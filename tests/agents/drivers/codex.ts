import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../../support/scratch.ts'
import type { Call } from '../model/dialect.ts'
import { type Driver, filesUnder } from './driver.ts'

// The one bundled model that calls tools directly. The others write JavaScript that calls them.
const MODEL = 'gpt-5.5'

const rollouts = (home: string) => filesUnder(join(home, '.codex/sessions'))
const shell = (cmd: string): Call => ({ name: 'exec_command', input: { cmd, login: false } })
const patch = (...lines: string[]): Call => ({
  name: 'apply_patch',
  input: ['*** Begin Patch', ...lines, '*** End Patch'].join('\n'),
})

export const codex: Driver = {
  name: 'codex',
  executable: 'codex',
  release: { package: '@openai/codex', version: '0.177.3', program: '.bin/codex' },
  model: MODEL,
  instructionsFile: 'AGENTS.md',
  // Codex's shared background server would outlive the test.
  screen: { flags: ['--no-daemon'], ready: /GPT-5\.5 \w+ · /i, picker: '/resume', unfold: ['C-t', 'C-Home'] },

  configure({ home, project, modelUrl }) {
    put(
      join(home, '.codex/config.toml'),
      `model = "${MODEL}"
model_provider = "acme"
sandbox_mode = "danger-full-access"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
# The offer of a newer model has been declined.
notice.model_migrations."${MODEL}" = "gpt-6-sol"

[model_providers.acme]
name = "Acme"
base_url = "${modelUrl}/v1"
wire_api = "responses"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`,
    )
    return {}
  },

  start: (prompt) => ['exec', prompt],
  resume: (nativeId, prompt) => ['exec', 'resume', nativeId, prompt],

  sessions: (home) =>
    rollouts(home)
      .filter((path) => !readFileSync(path, 'utf8').split('\n', 1)[0]?.includes('"subagent"'))
      .flatMap((path) => path.match(/[\da-f-]{36}(?=\.jsonl$)/) ?? []),

  deleteTranscript(home, nativeId) {
    for (const path of rollouts(home)) if (path.includes(nativeId)) rmSync(path)
  },

  tools: {
    shell,
    read: (path) => shell(`cat ${path}`),
    viewImage: (path) => ({ name: 'view_image', input: { path } }),
    edit: (path, oldLine, newLine) => patch(`*** Update File: ${path}`, '@@', `-${oldLine}`, `+${newLine}`),
    write: (path, line) => patch(`*** Add File: ${path}`, `+${line}`),
  },
}
