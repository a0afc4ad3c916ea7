import { HandshakeError } from '@handshake/core/errors'
import { operationIn } from '@handshake/core/git-operation'
import { shellCommand } from '@handshake/core/shell'
import type { UsersGit } from '../lanes/users-git.ts'
import { cleanLine } from '../terminal/clean.ts'

const PATHS_NAMED = 10

/** `steps` end where the user would merge again. */
export function refusal(
  message: string,
  steps: string,
  code: 'MERGE_REFUSED' | 'MERGE_CONFLICT' = 'MERGE_REFUSED',
): HandshakeError {
  return new HandshakeError(code, message, `Nothing was changed. ${steps}`)
}

/** To follow a colon. */
export function listed(paths: readonly string[]): string {
  const more = paths.length > PATHS_NAMED ? [`and ${paths.length - PATHS_NAMED} more`] : []
  return [...paths.slice(0, PATHS_NAMED), ...more].map((path) => `\n  ${cleanLine(path)}`).join('')
}

/** A git command for the user to run. */
export function gitCommand(directory: string, ...args: string[]): string {
  return shellCommand(['git', '-C', directory, ...args])
}

export async function requireAtRest(git: UsersGit): Promise<void> {
  const operation = operationIn(await git.run('rev-parse', '--absolute-git-dir'))
  if (!operation) return
  const abort = gitCommand(git.directory, operation, operation === 'bisect' ? 'reset' : '--abort')
  throw refusal(
    `${git.directory} is in the middle of a git ${operation}.`,
    `Finish it, or give it up with \`${abort}\`. Then merge again.`,
  )
}
