export type NoteKind =
  | 'title'
  | 'objective'
  | 'summary'
  | 'context'
  | 'progress'
  | 'decision'
  | 'to-do'
  | 'blocker'
  | 'background'
  | 'next step'
  | 'log'

export type NoteSource = 'checkpoint' | 'handoff' | 'context' | 'ledger' | 'journal'

/** One thing that was written for the next agent, wherever it is kept. */
export interface Note {
  kind: NoteKind
  text: string
  source: NoteSource
  /** A checkpoint's id, a handoff's topic, a role, or who wrote in a journal. */
  name: string
  /** Epoch milliseconds: when these words were written, which a later save of the rest does not change. */
  time: number
  session: string | null
  /** The checkpoint that it was saved with. */
  checkpoint: string | null
  project: string | null
  /** Ticked off, overwritten, undone, or in a handoff that is superseded or archived. */
  closed: boolean
}

const AGE_UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

/** Where a note was written, in words. */
export function sourceOf({ source, name }: Pick<Note, 'source' | 'name'>): string {
  const words: Record<NoteSource, string> = {
    checkpoint: `checkpoint ${name}`,
    handoff: `handoff ${JSON.stringify(name)}`,
    context: `project context, role ${name}`,
    ledger: `ledger, role ${name}`,
    journal: `journal, by ${name}`,
  }
  return words[source]
}

export function ageOf(time: number, now = Date.now()): string {
  const [unit, length] = AGE_UNITS.find(([, length]) => now - time >= length) ?? []
  return unit && length
    ? new Intl.RelativeTimeFormat('en').format(-Math.floor((now - time) / length), unit)
    : 'just now'
}
