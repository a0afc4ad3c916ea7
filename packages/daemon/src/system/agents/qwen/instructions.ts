import { join } from 'node:path'
import type { Instructions } from '../agent.ts'
import { filesIn, foldersDownTo, rootOf, rulesIn, withImports } from '../instruction-files.ts'
import { lastSet } from '../settings-file.ts'
import { qwenFolder } from './folders.ts'
import { recorded } from './recorded-guidance.ts'
import { settingsAt } from './settings.ts'

export const instructions: Instructions = {
  recorded,
  files(place) {
    const { cwd, env } = place
    const configured = lastSet(settingsAt(place), ({ context }) => context?.fileName)
    // A project's settings must not name a file elsewhere.
    const names = [configured ?? ['QWEN.md', 'AGENTS.md']].flat().filter((name) => !name.includes('..'))
    const [personal, root] = [qwenFolder(env), rootOf(cwd)]
    const own = filesIn([personal], names).filter(({ path }) => path.endsWith('.md'))
    const project = [...filesIn(foldersDownTo(cwd, root), names), ...filesIn([root], ['.qwen/QWEN.local.md'])]
    return [
      ...withImports(own, env, rootOf(personal)),
      ...withImports(project, env, root),
      ...[...new Set([personal, join(root, '.qwen')])].flatMap(rulesIn),
    ]
  },
}
