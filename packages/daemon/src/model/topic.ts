import { head } from './text.ts'

const SLUG_LENGTH = 50

export type TopicStatus = 'active' | 'superseded' | 'archived'

/** What a topic handoff says. */
export interface TopicBody {
  objective: string
  progress: string[]
  state: string
  background: string[]
  uncommitted: string[]
  commits: string[]
  files: string[]
  pending: { text: string; done: boolean }[]
  decisions: string[]
  blockers: string[]
  howToResume: string
  /** What a person added under headings of their own. */
  other: string
}

/** A handoff of one topic of a project. */
export interface Topic {
  id: number
  project: string
  slug: string
  name: string
  status: TopicStatus
  /** Epoch milliseconds. */
  savedAt: number
  /** Both are null for one that was written by hand. */
  checkpoint: string | null
  session: string | null
  /** The directory that its paths are relative to. */
  root: string
  /** Paths that it names, but that were not there when it was saved. */
  absent: string[]
  body: TopicBody
  /** When each text that was since written by hand came in. */
  edits?: [text: string, time: number][]
  /** Its memory file, and what that was like when it was last read or written. A deleted one has no stamp. */
  file: string | null
  stamp: string | null
}

/** What identifies a topic: letters and digits of any script, short enough for a file name. */
export function slugOf(name: string): string {
  const words =
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  return head(words.join('-'), SLUG_LENGTH).replace(/-$/, '') || 'handoff'
}

export function stillPending({ pending }: TopicBody): string[] {
  return pending.filter(({ done }) => !done).map(({ text }) => text)
}
