import { count } from '@handshake/core/count'
import type { Overlap, Unmerged } from './progress.ts'

const FILES_NAMED = 3

/** Such as "1 commit and 2 uncommitted files". */
export function unmergedAmounts({ commits, uncommitted }: Unmerged): string {
  const parts = [commits > 0 && count(commits, 'commit'), uncommitted > 0 && count(uncommitted, 'uncommitted file')]
  return parts.filter(Boolean).join(' and ')
}

export function sharedFiles({ files, count: total }: Overlap): string {
  return files.slice(0, FILES_NAMED).join(', ') + (total > FILES_NAMED ? ` and ${total - FILES_NAMED} more` : '')
}
