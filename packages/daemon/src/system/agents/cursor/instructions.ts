import { join } from 'node:path'
import type { Instructions } from '../agent.ts'
import { filesAt, filesIn, foldersDownTo, pathsUnder, rootOf } from '../instruction-files.ts'

/** Any other rule is loaded only for some files, or when it is asked for. */
const ALWAYS_APPLIES = /^---\r?\n(?:(?!---).*\r?\n)*?alwaysApply: *true\b/

export const instructions: Instructions = {
  files({ cwd }) {
    const root = rootOf(cwd)
    const folders = foldersDownTo(cwd, root)
    const rules = folders.flatMap((folder) =>
      pathsUnder(join(folder, '.cursor', 'rules'), (path) => /\.mdc?$/.test(path)),
    )
    return [
      ...filesIn(folders, ['AGENTS.md']),
      ...filesIn([root], ['CLAUDE.md', '.cursorrules']),
      ...filesAt(rules).filter(({ text }) => ALWAYS_APPLIES.test(text)),
    ]
  },
}
