import { basename, join } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import { createHome, type Home } from '@handshake/core/home'
import { readLedger, record } from './ledger.ts'
import { changes, type Edit, fingerprint, hadAdditions, isUntouched } from './plan.ts'
import { deleteFile, deleteIfEmpty, missingFolders, readText, writeText } from './user-file.ts'

/** Gives the path of the backup, if there was a file to back up. */
export function applyAddition(home: Home, edit: Edit, programs: string[]): string | undefined {
  const { owner, path, additions, before, after } = edit
  if (after === undefined || !changes(edit)) return undefined
  assertAsPlanned(edit)
  const backup = backUp(home, edit)
  const earlier = readLedger(home).find((entry) => entry.path === path)
  const isFirst = !hadAdditions(edit)

  // Recorded first, so that a crash cannot leave an addition that uninstall does not know.
  createHome(home)
  record(home, path, {
    owner,
    path,
    additions,
    programs,
    original: isFirst || !earlier ? backup : earlier.original,
    untouched: isFirst || isUntouched(before, earlier) ? fingerprint(after) : undefined,
    folders: [...new Set([...missingFolders(path), ...(earlier?.folders ?? [])])],
  })
  writeText(path, after)
  return backup
}

export function applyRemovals(home: Home, edits: readonly Edit[]): void {
  const folders = readLedger(home)
    .filter((entry) => edits.some(({ path }) => path === entry.path))
    .flatMap((entry) => entry.folders)

  for (const edit of edits) {
    if (changes(edit)) {
      assertAsPlanned(edit)
      backUp(home, edit)
      if (edit.after === undefined) deleteFile(edit.path)
      else writeText(edit.path, edit.after)
    }
    record(home, edit.path)
  }
  // Last, and deepest first, because one file's new folder may hold another's.
  for (const folder of folders.sort((one, other) => other.length - one.length)) deleteIfEmpty(folder)
}

/** An agent may have saved its settings while the user was reading the plan. */
function assertAsPlanned({ path, before }: Edit): void {
  if (readText(path) === before) return
  throw new HandshakeError('SETTINGS_INVALID', `${path} changed a moment ago.`, 'Run the command again.')
}

function backUp(home: Home, { owner, path, before }: Edit): string | undefined {
  if (before === undefined) return undefined
  const time = new Date().toISOString().replace(/[-:.]/g, '')
  const backup = join(home.backups, `${time}-${owner}-${fingerprint(path).slice(0, 6)}-${basename(path)}`)
  createHome(home)
  writeAtomically(backup, before)
  return backup
}
