// The `trustedFolders.json` of Gemini CLI and Qwen Code.
import { realpathSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import { settingsIn } from './settings-file.ts'

/** The longest rule that covers the folder decides. Git plays no part, so a worktree elsewhere needs its own. */
export function trustLevel(file: string, cwd: string): string | undefined {
  const [rule] = Object.entries(settingsIn(file, z.record(z.string(), z.string())))
    .filter(([folder, level]) => covers(level === 'TRUST_PARENT' ? dirname(folder) : folder, cwd))
    .sort(([one], [other]) => other.length - one.length)
  return rule?.[1]
}

function covers(folder: string, cwd: string): boolean {
  const real = unlessUnreadable(() => realpathSync(folder))
  return real !== undefined && join(cwd, sep).startsWith(join(real, sep))
}
