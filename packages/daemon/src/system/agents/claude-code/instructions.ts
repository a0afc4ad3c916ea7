import { dirname, join } from 'node:path'
import type { Instructions } from '../agent.ts'
import { filesIn, foldersDownTo, rootOf, rulesIn, withImports } from '../instruction-files.ts'
import { projectsFolder } from './locate.ts'
import { recorded } from './recorded-guidance.ts'

export const instructions: Instructions = {
  recorded,
  files({ cwd, env }) {
    const personal = dirname(projectsFolder(env))
    const own = [...filesIn([personal], ['CLAUDE.md']), ...rulesIn(personal)]
    const folders = foldersDownTo(cwd)
    const named = filesIn(folders, ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md']).filter(
      ({ path }) => dirname(path) !== personal,
    )
    const project = [
      ...(named.length > 0 ? named : filesIn(folders, ['AGENTS.md', '.claude/AGENTS.md'])),
      ...folders
        .map((folder) => join(folder, '.claude'))
        .filter((folder) => folder !== personal)
        .flatMap(rulesIn),
    ]
    // A project's import from outside it needs the user's approval. One that had it is in the transcript.
    return [...withImports(own, env), ...withImports(project, env, rootOf(cwd))]
  },
}
