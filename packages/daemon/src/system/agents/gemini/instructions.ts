import { join } from 'node:path'
import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { filesIn, foldersDownTo, rootOf, withImports } from '../instruction-files.ts'
import { lenient } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { geminiFolder } from './projects.ts'
import { recorded } from './recorded-guidance.ts'

const Settings = z.object({ context: lenient(z.object({ fileName: z.union([z.string(), z.array(z.string())]) })) })

export const instructions: Instructions = {
  recorded,
  files({ cwd, env }) {
    const personal = geminiFolder(env)
    const namesIn = (folder: string) => settingsIn(join(folder, 'settings.json'), Settings).context?.fileName
    const configured = [namesIn(join(cwd, '.gemini')) ?? namesIn(personal) ?? []].flat()
    // A project's settings must not name a file elsewhere.
    const names = [...configured.filter((name) => !name.includes('..')), 'GEMINI.md']
    const root = rootOf(cwd)
    return [
      ...withImports(
        filesIn(
          [personal],
          names.filter((name) => name.endsWith('.md')),
        ),
        env,
        rootOf(personal),
      ),
      ...withImports(filesIn(foldersDownTo(cwd, root), names), env, root),
    ]
  },
}
