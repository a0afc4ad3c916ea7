import type { TimelineEntry } from '../../src/history/checkpoints/timeline.ts'

/** Newest first. */
export type Turn = [TimelineEntry, ...TimelineEntry[]]

/** Checkpoints by their turn. One that is no turn's stands alone, unless it was taken in the middle of one. */
export function byTurn(entries: readonly TimelineEntry[]): Turn[] {
  const turns: Turn[] = []
  for (const entry of entries) {
    const latest = turns.findLastIndex(([{ turn }]) => turn !== null)
    const open = turns[latest]
    if (open?.[0].turn === entry.turn) open.push(...turns.splice(latest + 1).flat(), entry)
    else turns.push([entry])
  }
  return turns
}
