import { join } from 'node:path'
import type { Instructions } from '../agent.ts'
import { filesAt, filesIn, firstInEach, foldersDownTo, pathsUnder, rootOf } from '../instruction-files.ts'
import { recorded } from './recorded-guidance.ts'

export const instructions: Instructions = {
  recorded,
  // SOUL.md is left out: it says who Hermes is, and Hermes writes it unasked.
  files({ cwd }) {
    const byRank = [
      firstInEach(foldersDownTo(cwd, rootOf(cwd)), ['.hermes.md', 'HERMES.md']).slice(-1),
      firstInEach([cwd], ['AGENTS.override.md', 'AGENTS.md', 'agents.md', 'CLAUDE.md', 'claude.md']),
      [
        ...filesIn([cwd], ['.cursorrules']),
        ...filesAt(pathsUnder(join(cwd, '.cursor', 'rules'), (path) => path.endsWith('.mdc'))),
      ],
    ]
    return byRank.find((files) => files.length > 0) ?? []
  },
}
