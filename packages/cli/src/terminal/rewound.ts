import type { Api } from '@handshake/daemon/api/operations/index'
import { headSteps, rewindWords } from '@handshake/daemon/features/rewind/describe'
import { cleanLine } from './clean.ts'
import { count } from './words.ts'

type Rewinding = Api['rewind']['output']

const PATHS_SHOWN = 40

export function describeRewind(rewinding: Rewinding, most = PATHS_SHOWN): string {
  return describe(rewindWords(rewinding), rewinding, most)
}

export function changesAnything({ head, changes }: Rewinding): boolean {
  return head !== undefined || changes.length > 0
}

export function describeApplied(applied: Rewinding, most = PATHS_SHOWN): string {
  const { root, undoCheckpoint, changes } = applied
  if (!changesAnything(applied)) return describe(`The session's work is already in ${root}.`, applied, most)
  const paths = count(changes.length, 'path')
  const opening = undoCheckpoint
    ? `Applied the session's work to ${root}, changing ${paths}.`
    : `Applying the session's work to ${root} will change ${paths}.`
  return describe(opening, applied, most)
}

function describe(opening: string, { head, changes, leftAlone, warnings }: Rewinding, most: number): string {
  const abridged = (lines: string[]): string[] =>
    lines.length > most ? [...lines.slice(0, most), `  and ${count(lines.length - most, 'other')}`] : lines
  return [
    opening,
    ...(head ? headSteps(head).map(([action, subject]) => line(action, subject)) : []),
    ...abridged(changes.map(({ action, path }) => line(action, path))),
    ...(leftAlone.length > 0 ? ['Left alone:'] : []),
    ...abridged(leftAlone.map(({ path, reason }) => `  ${path} (${reason})`)),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ]
    .map(cleanLine)
    .join('\n')
}

function line(action: string, subject: string): string {
  return `  ${action.padEnd(9)}  ${subject}`
}
