import { join } from 'node:path'
import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { firstInEach, foldersDownTo, rootOf } from '../instruction-files.ts'
import { lenient } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { recorded } from './recorded-guidance.ts'
import { codexHome } from './rollout-files.ts'

const NAMES = ['AGENTS.override.md', 'AGENTS.md']

const Config = z.object({
  project_doc_fallback_filenames: z.array(z.string()).catch([]),
  project_doc_max_bytes: lenient(z.number()),
})

export const instructions: Instructions = {
  recorded,
  files({ cwd, env }) {
    const home = codexHome(env)
    const config = settingsIn(join(home, 'config.toml'), Config)
    const folders = config.project_doc_max_bytes === 0 ? [] : foldersDownTo(cwd, rootOf(cwd))
    return [
      ...firstInEach([home], NAMES),
      ...firstInEach(folders, [...NAMES, ...config.project_doc_fallback_filenames]),
    ]
  },
}
