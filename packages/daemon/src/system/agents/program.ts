import { realpathSync } from 'node:fs'
import { basename } from 'node:path'
import { type Environment, findExecutable } from '@handshake/core/environment'
import { unlessUnreadable } from '@handshake/core/user-file'
import type { Agent } from './agent.ts'
import type { Version } from './runner.ts'

type Named = Pick<Agent, 'executable' | 'otherExecutable'>

/** The path of an agent's program on PATH. */
export function findProgram(agent: Named, env: Environment): string | undefined {
  const usual = findExecutable(agent.executable, env)
  if (usual || !agent.otherExecutable) return usual
  const other = findExecutable(agent.otherExecutable.name, env)
  return other && isOtherProgram(agent, other) ? other : undefined
}

/** The word that starts an agent in this environment. */
export function programName(agent: Named, env: Environment): string {
  return basename(findProgram(agent, env) ?? agent.executable)
}

/** The release of an agent's program. Starting it may take a second, so it is asked only where its files do not tell. */
export async function installedVersion({ runner }: Agent, path: string | undefined, ask: Version): ReturnType<Version> {
  return (path && runner.releaseOf?.(path)) || ask()
}

/** Whether a file is the agent's program under its other name. It is not run to find that out. */
export function isOtherProgram({ otherExecutable }: Named, path: string): boolean {
  if (basename(path) !== otherExecutable?.name) return false
  return otherExecutable.realPath.test(unlessUnreadable(() => realpathSync(path)) ?? '')
}
