import { join } from 'node:path'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { JournalEntry } from '../../handoff/attention/journal.ts'
import type { Lane } from '../../model/lane.ts'

export function journalFileName({ id }: Lane): string {
  return `${id}-journal.md`
}

/** Writes a lane's journal beside the saved briefs, and gives its path. */
export function archiveJournal(home: Home, lane: Lane, entries: readonly JournalEntry[]): string {
  const path = join(home.handoffs, journalFileName(lane))
  const items = entries.map(({ time, source, text }) => `- ${time} ${source}: ${text.replaceAll('\n', '\n  ')}\n`)
  writeAtomically(path, `# Journal: ${lane.name}\n\n${items.join('')}`)
  return path
}
