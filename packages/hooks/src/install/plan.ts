// Works out every change before any is made, so that one bad file stops them all and a dry run is the real plan.
import { createHash } from 'node:crypto'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { assertWritable, readText } from '@handshake/core/user-file'
import type { Addition } from './addition.ts'
import { editorFor } from './editor.ts'
import type { LedgerEntry } from './ledger.ts'

/** One file, and all that Handshake adds to it. */
export interface Target {
  /** The name of an agent, "service" or "shell". */
  owner: string
  path: string
  additions: Addition[]
}

/** `undefined` is a file that does not exist. */
export interface Edit extends Target {
  before: string | undefined
  after: string | undefined
}

export function targetsOf(owner: string, additions: readonly Addition[]): Target[] {
  const paths = new Set(additions.map(({ path }) => path))
  return [...paths].map((path) => ({ owner, path, additions: additions.filter((each) => each.path === path) }))
}

export function planAddition(target: Target): Edit {
  return plan(target, (before) => target.additions.reduce((text, each) => editorFor(each).add(text), before))
}

export function planRemoval(target: Target, entry: LedgerEntry | undefined): Edit {
  return plan(target, (before) => {
    const original = entry?.original === undefined ? undefined : readText(entry.original)
    const isBackupLost = entry?.original !== undefined && original === undefined
    if (isUntouched(before, entry) && !isBackupLost) return original
    // Without a record that Handshake created the file, it counts as the user's even when it ends up empty.
    return withoutAdditions(target, before, entry && !isBackupLost ? original : '')
  })
}

export function changes({ before, after }: Edit): boolean {
  return before !== after
}

/** Whether the file held Handshake's additions, current or not, before the edit. */
export function hadAdditions(edit: Edit): boolean {
  return withoutAdditions(edit, edit.before, '') !== edit.before
}

export function isUntouched(text: string | undefined, entry: LedgerEntry | undefined): boolean {
  return text !== undefined && entry?.untouched === fingerprint(text)
}

export function fingerprint(text: string): string {
  return createHash('sha256').update(text).digest('hex')
}

export function summaryOf({ additions }: Target): string {
  return additions.map((each) => editorFor(each).summary).join('; ')
}

/** What in the file will make the agent ignore the additions. */
export function obstaclesTo({ additions, after = '' }: Edit): string[] {
  return additions.flatMap((each) => editorFor(each).obstacle?.(after) ?? [])
}

/** What of the user's is kept in place of an addition. */
export function rivalsOf({ additions, after = '' }: Edit): string[] {
  return additions.flatMap((each) => editorFor(each).rival?.(after) ?? [])
}

function withoutAdditions(target: Target, text: string | undefined, original: string | undefined): string | undefined {
  return target.additions.reduce((rest, each) => rest && editorFor(each).remove(rest, original), text)
}

function plan({ owner, path, additions }: Target, edit: (before: string | undefined) => string | undefined): Edit {
  try {
    const before = readText(path)
    const after = edit(before)
    if (after !== before) assertWritable(path)
    return { owner, path, additions, before, after }
  } catch (error) {
    if (!(error instanceof SyntaxError) && codeOf(error) === undefined) throw error
    const remedy =
      error instanceof SyntaxError ? 'Mend or move that file' : 'Make it a file that you can read and write'
    throw new HandshakeError(
      'SETTINGS_INVALID',
      `Cannot edit ${path}: ${messageOf(error)}.`,
      `${remedy}, then run the command again.`,
    )
  }
}
