import type { Note, NoteKind } from '../../model/note.ts'

/** So many of the newest from the ledger, and from other threads, take their turn with the thread's own. */
const GUESTS = 3
/** Beyond so many of a kind from one source, the older ones are history. */
const RECENT: Partial<Record<NoteKind, number>> = { log: 20, title: 5, summary: 3 }
/** What a note's label adds to its length, and the most that is shown of a text. */
const [LABEL, LONGEST] = [50, 2000]
const QUESTIONS_LOOKED_AT = 50
/** A word that more notes than this have says nothing of which one answers which. */
const RARE = 8

export interface Ranked {
  note: Note
  /** It is shown only where there is room to spare. */
  spare: boolean
}

/**
 * Notes, given newest first, in the order in which they get room. Each kind of each source gets an equal share, so
 * that a long journal leaves room for the decisions. Those that are not `isOwn` come last.
 */
export function byNeed(notes: readonly Note[], isOwn: (note: Note) => boolean): Ranked[] {
  const queues = new Map<string, { count: number; turn: number }>()
  const ranked = notes
    .map((note) => {
      const queue = isOwn(note) ? `${note.source} ${note.kind}` : note.source === 'ledger' ? 'ledger' : 'others'
      const { count, turn } = queues.get(queue) ?? { count: 0, turn: 0 }
      queues.set(queue, { count: count + 1, turn: turn + LABEL + Math.min(note.text.length, LONGEST) })
      const isFar = !isOwn(note) && count >= GUESTS
      return { note, turn, isFar, spare: isFar || count >= (RECENT[note.kind] ?? Number.POSITIVE_INFINITY) }
    })
    .sort((a, b) => Number(a.spare) - Number(b.spare) || Number(a.isFar) - Number(b.isFar) || a.turn - b.turn)

  const questions = ranked
    .map(({ note }) => note)
    .filter(({ kind }) => kind === 'blocker' || kind === 'decision')
    .slice(0, QUESTIONS_LOOKED_AT)
  const answers = answersTo(questions, notes)
  const chosen = new Map<Note, Ranked>()
  for (const { note, spare } of ranked)
    for (const each of [answers.get(note) ?? note, note]) if (!chosen.has(each)) chosen.set(each, { note: each, spare })
  return [...chosen.values()]
}

/** For each question, the later note that shares most of its rare words, and so may answer or replace it. */
function answersTo(questions: readonly Note[], notes: readonly Note[]): Map<Note, Note> {
  const holders = new Map(questions.flatMap(wordsIn).map((word): [string, Note[]] => [word, []]))
  if (holders.size > 0) for (const note of notes) for (const word of wordsIn(note)) holders.get(word)?.push(note)
  const answers = new Map<Note, Note>()
  for (const question of questions) {
    const shared = new Map<Note, number>()
    for (const found of wordsIn(question).map((word) => holders.get(word) ?? []))
      for (const note of found.length <= RARE ? found : [])
        if (note.time > question.time) shared.set(note, (shared.get(note) ?? 0) + 1)
    const [best] = [...shared].sort(([a, inA], [b, inB]) => inB - inA || b.time - a.time)
    if (best) answers.set(question, best[0])
  }
  return answers
}

function wordsIn({ text }: Note): string[] {
  return [...new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu))]
}
