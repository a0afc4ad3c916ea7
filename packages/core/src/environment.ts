import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join, resolve } from 'node:path'

export type Environment = Readonly<Record<string, string | undefined>>

export function userHome(env: Environment): string {
  return env.HOME || process.getBuiltinModule('node:os').homedir()
}

/** Expands a leading `~`, as a shell would, and leaves all else alone. */
export function expandTilde(text: string, env: Environment): string {
  return text.replace(/^~(?=\/|$)/, () => userHome(env))
}

/** An absolute path from one that a person typed, where a leading `~` is their home. */
export function expandPath(path: string, env: Environment): string {
  return resolve(expandTilde(path, env))
}

/** The folder that a variable names, or its default under the user's home. */
export function folderFrom(env: Environment, variable: string, ...fallback: string[]): string {
  const value = env[variable]
  return value ? expandPath(value, env) : join(userHome(env), ...fallback)
}

/** Looks a program up on PATH. Relative entries are passed over, so a project cannot plant one. */
export function findExecutable(name: string, env: Environment): string | undefined {
  return (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isExecutable)
}

function isExecutable(path: string): boolean {
  try {
    // Asked first, because most candidates do not exist and an exception costs more than the lookup.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}
