import type { Checkpoint } from '../model/checkpoint.ts'
import { partsOf, textOf } from '../model/message.ts'
import type { SavedMessage } from '../model/session.ts'
import { shorten } from '../model/text.ts'
import type { Said } from './handoff.ts'

const MAX_INSTRUCTIONS = 40
const MAX_QUOTED_DECISIONS = 12
const EXCERPT_MESSAGES = 6

const CORRECTION =
  /\b(never|don['’]?t|do not|must|always|instead|actually|stop|only|avoid|keep|important|remember|wrong)\b|^no\b/i
const DECISION_WORD = /decision|decided|go with|going with|settled on/i
const DECISION =
  /^\W*(final |design |key )?decisions?\W*:\s*\S|\b(we|I)(['’]ve| have)? (decided|settled on)\b|\b(let['’]s|we['’]ll|I['’]ll) go with\b/i

export const quote = (text: string, length: number): string => shorten(text.trim(), length * 0.7, length * 0.3)

/** `checkpoints` are oldest first. */
export function whatWasSaid(messages: readonly SavedMessage[], checkpoints: readonly Checkpoint[]): Said {
  const speech = messages.flatMap((message) => {
    const { role } = message
    if (role !== 'user' && role !== 'assistant') return []
    const text = textOf(message).trim()
    return text ? { role, text } : []
  })
  const [goal, ...later] = speech.filter(({ role }) => role === 'user').map(({ text }) => text)
  const distinct = [...new Set(later.reverse())].reverse()
  const instructions = chooseInstructions(distinct, MAX_INSTRUCTIONS)
  const lastReply = speech.findLast(({ role }) => role === 'assistant')?.text
  const quoted = speech.flatMap(({ text }) => decisionsIn(text)).slice(-MAX_QUOTED_DECISIONS)

  return {
    goal: goal === undefined ? null : quote(goal, 4000),
    instructions: instructions.map((text) => quote(text, 1000)),
    instructionsLeftOut: distinct.length - instructions.length,
    ...latestSummary(messages, checkpoints),
    lastReply: lastReply === undefined ? null : quote(lastReply, 2000),
    decisions: [...new Set([...checkpoints.flatMap(({ decisions }) => decisions ?? []), ...quoted])],
    excerpt: speech.slice(-EXCERPT_MESSAGES).map(({ role, text }) => ({ role, text: quote(text, 600) })),
  }
}

/** The ones that matter most, in their own order: the last two, then corrections, then others; each kind from both ends. */
export function chooseInstructions(instructions: readonly string[], count: number): string[] {
  const rank = (text: string, index: number): number => {
    const fromEnd = instructions.length - 1 - index
    const kind = fromEnd < 2 ? 0 : CORRECTION.test(text.slice(0, 2000)) ? 1 : 2
    return kind * instructions.length + Math.min(index + 0.5, fromEnd)
  }
  return instructions
    .map((text, index) => ({ text, index, rank: rank(text, index) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text)
}

/** Sentences that call themselves decisions. */
function decisionsIn(text: string): string[] {
  if (!DECISION_WORD.test(text)) return []
  return text
    .split(/\n|(?<=[.!?])\s+(?=[A-Z])/)
    .filter((sentence) => sentence.length < 600 && DECISION.test(sentence) && !sentence.trimEnd().endsWith('?'))
    .map((sentence) => sentence.replace(/^\s*[-*] /, '').trim())
}

function latestSummary(
  messages: readonly SavedMessage[],
  checkpoints: readonly Checkpoint[],
): Pick<Said, 'summary' | 'summarySource' | 'summaryAge'> {
  const ageOf = (index: number): number => messages.length - 1 - index
  const written = checkpoints.findLast(({ summary }) => summary)
  if (written?.summary) {
    const index = messages.findIndex(({ id }) => id === written.head)
    return { summary: quote(written.summary, 6000), summarySource: 'checkpoint', summaryAge: ageOf(index) }
  }
  const index = messages.findLastIndex(({ parts }) => parts.some(({ type }) => type === 'summary'))
  const [compaction] = index < 0 ? [] : partsOf(messages.slice(index, index + 1), 'summary')
  return compaction
    ? { summary: quote(compaction.text, 6000), summarySource: 'compaction', summaryAge: ageOf(index) }
    : { summary: null, summarySource: null, summaryAge: 0 }
}
