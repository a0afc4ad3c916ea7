import { isAbsolute, join, matchesGlob, resolve, sep } from 'node:path'
import { type Environment, expandTilde, userHome } from '@handshake/core/environment'
import { z } from 'zod'
import { worktreeRoot } from '../../git/project.ts'
import type { Instructions } from '../agent.ts'
import { filesAt, filesIn, foldersDownTo, type InstructionFile, isInside, pathsUnder } from '../instruction-files.ts'
import { settingsIn } from '../settings-file.ts'
import { configFolder, type Flavour, variable } from './flavour.ts'
import { recorded } from './recorded-guidance.ts'
import { hasV2, hasV2Database } from './version.ts'

const Config = z.object({ instructions: z.array(z.string()).catch([]) })

export const instructionsOf = (flavour: Flavour): Instructions => ({
  recorded,
  async files({ cwd, env }, host) {
    const [v1, v2] = [filesOfV1(flavour, cwd, env), filesOfV2(flavour, cwd, env)]
    // Asking the program takes a second.
    const agree = v1.length === v2.length && v1.every(({ path }, index) => path === v2[index]?.path)
    const isV2 = agree || (host ? await hasV2(flavour, host) : hasV2Database(flavour, env))
    return [...(isV2 ? v2 : v1), ...configured(flavour, cwd, env)]
  },
})

function filesOfV1(flavour: Flavour, cwd: string, env: Environment): InstructionFile[] {
  const personal = filesAt([join(configFolder(flavour, env), 'AGENTS.md'), join(userHome(env), '.claude', 'CLAUDE.md')])
  const folders = foldersDownTo(cwd, worktreeRoot(cwd))
  const byName = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'].map((name) => filesIn(folders, [name]))
  return [...personal.slice(0, 1), ...(byName.find((files) => files.length > 0) ?? [])]
}

function filesOfV2(flavour: Flavour, cwd: string, env: Environment): InstructionFile[] {
  const top = isInside(cwd, userHome(env)) ? userHome(env) : (worktreeRoot(cwd) ?? cwd)
  return filesIn([configFolder(flavour, env), ...foldersDownTo(cwd, top)], ['AGENTS.md'])
}

/** The paths and globs under `instructions`. Those that are addresses match no file, and are never fetched. */
function configured(flavour: Flavour, cwd: string, env: Environment): InstructionFile[] {
  const folders = foldersDownTo(cwd, worktreeRoot(cwd))
  const patterns = [
    configFolder(flavour, env),
    ...folders,
    ...folders.flatMap((folder) => flavour.dotFolders.map((name) => join(folder, name))),
  ]
    .flatMap((folder) => flavour.configFiles.map((name) => join(folder, name)))
    .concat(env[variable(flavour, 'CONFIG')] ?? [])
    .flatMap((path) => settingsIn(path, Config).instructions)
    .map((pattern) => expandTilde(pattern, env))
    .flatMap((pattern) => (isAbsolute(pattern) ? pattern : folders.map((folder) => resolve(folder, pattern))))
  return filesAt(patterns.flatMap(matching))
}

function matching(pattern: string): string[] {
  const wild = pattern.search(/[*?{[]/)
  if (wild < 0) return [pattern]
  return pathsUnder(pattern.slice(0, pattern.lastIndexOf(sep, wild) + 1), (path) => matchesGlob(path, pattern))
}
