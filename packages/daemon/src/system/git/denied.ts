import { opendirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'

/** What macOS keeps from a program until the user allows it. A LaunchAgent is often refused without a question. */
const GUARDED = ['Documents', 'Desktop', 'Downloads', 'Library/Mobile Documents', 'Library/CloudStorage']
const VOLUMES = '/Volumes'

export function guardedFolderOf(directory: string, env: Environment): string | undefined {
  const folders = [...GUARDED.map((name) => join(userHome(env), name)), VOLUMES]
  const paths = [directory, realPathOf(directory)].map((path) => `${path}/`.toLowerCase())
  return folders.find((folder) => paths.some((path) => path.startsWith(`${folder}/`.toLowerCase())))
}

/**
 * The error to report if a failure in a directory comes from not being allowed to read it. Git may not say so: what it
 * cannot open is "not a git repository".
 */
export function deniedRead(directory: string, env: Environment, failure?: unknown): HandshakeError | undefined {
  const refusal = refusalToOpen(directory)
  const guarded = guardedFolderOf(directory, env)
  if (guarded && (refusal === 'EPERM' || /operation not permitted/i.test(messageOf(failure)))) {
    return new HandshakeError(
      'READ_DENIED',
      `macOS does not let the daemon read ${directory} (Operation not permitted).`,
      `In System Settings > Privacy & Security > Full Disk Access, add ${process.execPath}, then run \`handshake daemon stop\`. Or move the repository out of ${guarded}.`,
    )
  }
  if (!refusal) return undefined
  return new HandshakeError(
    'READ_DENIED',
    `The daemon is not allowed to read ${directory} (${refusal}).`,
    'Give your user access to it.',
  )
}

/** macOS lets `stat` through, so only opening tells. */
function refusalToOpen(directory: string): string | undefined {
  for (const folder of [directory, join(directory, '.git')]) {
    try {
      opendirSync(folder).closeSync()
    } catch (error) {
      if (codeOf(error) === 'EPERM' || codeOf(error) === 'EACCES') return codeOf(error)
    }
  }
  return undefined
}

function realPathOf(directory: string): string {
  try {
    return realpathSync(directory)
  } catch {
    // It may be the very thing that is refused.
    return directory
  }
}
