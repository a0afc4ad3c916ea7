import { dirname, join } from 'node:path'
import type { Instructions } from '../agent.ts'
import {
  filesAt,
  filesIn,
  foldersDownTo,
  type InstructionFile,
  pathsUnder,
  rootOf,
  withImports,
} from '../instruction-files.ts'
import { projectsFolder } from './locate.ts'
import { recorded } from './recorded-guidance.ts'

/** Such a rule is loaded only once a file that it covers is read, and the transcript then has it. */
const FOR_SOME_PATHS = /^---\r?\n(?:(?!---).*\r?\n)*?paths:/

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

function rulesIn(folder: string): InstructionFile[] {
  const rules = filesAt(pathsUnder(join(folder, 'rules'), (path) => path.endsWith('.md')))
  return rules.filter(({ text }) => !FOR_SOME_PATHS.test(text))
}
