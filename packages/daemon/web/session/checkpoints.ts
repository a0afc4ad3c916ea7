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
    read: (page) => get('log', { session, ...page }),
    identify: ({ id }) => id,
  })
}

export function nameOf({ title, prompt, kind }: TimelineEntry): string {
  return title ?? prompt ?? KINDS[kind]
}
