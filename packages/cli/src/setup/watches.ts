import { watch } from 'node:fs'
import { codeOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { type Finding, warning } from './findings.ts'

const LIMITS: Record<string, string> = { ENOSPC: 'max_user_watches', EMFILE: 'max_user_instances' }

/** Linux counts watches by user, so a command runs out of them when the daemon does. */
export function watchFindings(home: Home): Finding[] {
  try {
    watch(home.root).close()
    return []
  } catch (error) {
    const limit = LIMITS[codeOf(error) ?? '']
    if (!limit) return []
    return [
      warning(
        'No more files can be watched, so a session without hooks waits for the periodic sweep.',
        `Raise fs.inotify.${limit} with sysctl, or close a program that watches many files.`,
      ),
    ]
  }
}
