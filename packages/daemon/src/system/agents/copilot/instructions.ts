import { join } from 'node:path'
import { z } from 'zod'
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
import { copilotFolder } from './settings.ts'

const NAMES = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md']
const APPLIES_TO = /^---\r?\n(?:(?!---).*\r?\n)*?applyTo:(.*)/

const Invoked = z.object({
  type: z.literal('skill.invoked'),
  data: z.object({ name: z.string(), content: z.string() }),
})

export const instructions: Instructions = {
  files({ cwd, env }) {
    const [personal, root] = [copilotFolder(env), rootOf(cwd)]
    return [
      ...withImports(filesIn([personal], ['copilot-instructions.md']), env, personal),
      ...withImports(filesIn(foldersDownTo(cwd, root), NAMES), env, root),
      ...[personal, join(root, '.github')].flatMap((folder) => generalRulesIn(join(folder, 'instructions'))),
    ]
  },
  recorded: {
    signs: ['"skill.invoked"'],
    read(record) {
      const skill = Invoked.safeParse(record).data?.data
      return skill ? [{ kind: 'skill', name: skill.name, text: skill.content.trim() }] : []
    },
  },
}

/** Of a rule for certain files, the model is only told where it is. */
function generalRulesIn(folder: string): InstructionFile[] {
  return filesAt(pathsUnder(folder, (path) => path.endsWith('.instructions.md'))).filter(({ text }) =>
    /^(?:\*\*(?:\/\*)?)?$/.test((APPLIES_TO.exec(text)?.[1] ?? '').replace(/["'\s]/g, '')),
  )
}
