import { distinctNotes } from '../../history/notes/read.ts'
import type { Session } from '../../model/session.ts'
import { isoTime, plausibleTime } from '../../model/time.ts'
import type { QuotedDecision } from '../said.ts'
import type { NoteView } from './select.ts'

export const CONVERSATION = 'said in the conversation'

/** Puts the conversation's decisions, given oldest first, among the notes: either may replace the other. */
export function withQuoted(notes: NoteView[], quoted: readonly QuotedDecision[], session: Session): NoteView[] {
  const lastNeeded = Math.max(0, ...notes.filter(({ spare }) => !spare).map(({ rank }) => rank))
  const said = quoted.toReversed().map(
    ({ text, time }, index): NoteView => ({
      kind: 'decision',
      text,
      source: CONVERSATION,
      time: isoTime(plausibleTime(time) ?? session.startedAt),
      sessionId: session.id,
      elsewhere: false,
      rank: Math.min(lastNeeded, index * 3),
      spare: false,
    }),
  )
  return distinctNotes([...notes, ...said]).sort((a, b) => b.time.localeCompare(a.time))
}
