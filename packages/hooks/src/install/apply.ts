import { basename, dirname, join, sep } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import { createHome, type Home } from '@handshake/core/home'
import { deleteFile, deleteIfEmpty, missingFolders, readText, writeText } from '@handshake/core/user-file'
import { launcherCommand } from '../launcher/launcher.ts'
import { readLedger, record } from './ledger.ts'
import {
  changes,
  type Edit,
  fingerprint,
  hadAdditions,
  isUntouched,
  planAddition,
  planRemoval,
  type Target,
} from './plan.ts'

const ATTEMPTS = 5

/** Gives the path of the backup, if there was a file to back up. */
export function applyAddition(home: Home, planned: Edit): string | undefined {
  const earlier = readLedger(home).find((entry) => entry.path === planned.path)
  return write(home, planned, planAddition, (edit, backup) => {
    const { owner, path, additions, before, after = '' } = edit
    const isFirst = !hadAdditions(edit)
    // Recorded first, so that a crash cannot leave an addition that uninstall does not know.
    createHome(home)
    record(home, path, {
      owner,
      path,
      additions,
      programs: launcherCommand(home),
      original: isFirst || !earlier ? backup : earlier.original,
      untouched: isFirst || isUntouched(before, earlier) ? fingerprint(after) : undefined,
      folders: [...new Set([...missingFolders(dirname(path)), ...(earlier?.folders ?? [])])],
    })
  })
}

export function applyRemovals(home: Home, edits: readonly Edit[]): void {
  const entries = readLedger(home).filter((entry) => edits.some(({ path }) => path === entry.path))
  for (const edit of edits) {
    const entry = entries.find(({ path }) => path === edit.path)
    write(home, edit, (target) => planRemoval(target, entry))
    record(home, edit.path)
  }
  // Last, and deepest first, because one file's new folder may hold another's.
  const folders = entries.flatMap((entry) => entry.folders)
  for (const folder of folders.sort((one, other) => other.length - one.length)) deleteIfEmpty(folder)
  // A file that stays takes over the folders that it is in.
  for (const entry of readLedger(home)) {
    const inherited = folders.filter((folder) => entry.path.startsWith(folder + sep))
    if (inherited.length > 0) record(home, entry.path, { ...entry, folders: [...entry.folders, ...inherited] })
  }
}

/**
 * Backs a file up and changes it. A running agent may have saved the file since the plan was made, so it is compared
 * at the last moment, and the edit worked out anew if it differs.
 */
function write(
  home: Home,
  planned: Edit,
  replan: (target: Target) => Edit,
  prepare?: (edit: Edit, backup: string | undefined) => void,
): string | undefined {
  const { path } = planned
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    const edit = readText(path) === planned.before ? planned : replan(planned)
    if (!changes(edit)) return undefined
    const backup = backUp(home, edit)
    prepare?.(edit, backup)
    if (readText(path) !== edit.before) continue
    if (edit.after === undefined) deleteFile(path)
    else writeText(path, edit.after)
    return backup
  }
  throw new HandshakeError(
    'SETTINGS_INVALID',
    `${path} keeps changing.`,
    'Close the agent, then run the command again.',
  )
}

function backUp(home: Home, { owner, path, before }: Edit): string | undefined {
  if (before === undefined) return undefined
  const time = new Date().toISOString().replace(/[-:.]/g, '')
  const backup = join(home.backups, `${time}-${owner}-${fingerprint(path).slice(0, 6)}-${basename(path)}`)
  createHome(home)
  writeAtomically(backup, before)
  return backup
}
