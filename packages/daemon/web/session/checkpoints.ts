import type { TimelineEntry } from '../../src/history/checkpoints/timeline.ts'
import type { CheckpointKind } from '../../src/model/checkpoint.ts'
import { get } from '../data/api.ts'
import { type PagedList, usePages } from '../data/pages.ts'

export const KINDS: Record<CheckpointKind, string> = {
  response: 'After a reply',
  prompt: 'Before a prompt',
  manual: 'Marked',
  undo: 'Before a rewind',
  push: 'Pushed or exported',
}

export function useCheckpoints(session: string): PagedList<TimelineEntry> {
  return usePages(session, {
    size: 20,
    live: true,
    read: (page, signal) => get('log', { session, ...page }, signal),
    identify: ({ id }) => id,
  })
}

/** What a checkpoint's turn was about. */
export function subjectOf({ prompt, carriedOn }: TimelineEntry): string | null {
  return carriedOn ? 'Carried on from an earlier session' : prompt || null
}

/** Tells a checkpoint from the others of its turn, also when it is cut short. */
export function nameOf(entry: TimelineEntry): string {
  const subject = subjectOf(entry)
  return entry.title ?? (subject ? `${KINDS[entry.kind]}: ${subject}` : KINDS[entry.kind])
}
