import type { Api } from '@handshake/daemon/api/operations/index'
import { cleanLine } from './clean.ts'
import { count } from './words.ts'

type Rewinding = Api['rewind']['output']

const PATHS_SHOWN = 40

export function describeRewind(
  { checkpoint, root, undoCheckpoint, changes, leftAlone, warnings }: Rewinding,
  most = PATHS_SHOWN,
): string {
  const abridged = (lines: string[]): string[] =>
    lines.length > most ? [...lines.slice(0, most), `  and ${count(lines.length - most, 'other')}`] : lines
  const paths = count(changes.length, 'path')
  return [
    undoCheckpoint
      ? `Rewound ${root} to ${checkpoint}, changing ${paths}.`
      : `Rewinding ${root} to ${checkpoint} will change ${paths}.`,
    ...abridged(changes.map(({ action, path }) => `  ${action.padEnd(9)}  ${path}`)),
    ...(leftAlone.length > 0 ? ['Left alone:'] : []),
    ...abridged(leftAlone.map(({ path, reason }) => `  ${path} (${reason})`)),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ]
    .map(cleanLine)
    .join('\n')
}
