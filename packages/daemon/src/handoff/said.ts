import type { Checkpoint } from '../model/checkpoint.ts'
import { partsOf } from '../model/message.ts'
import type { SavedMessage } from '../model/session.ts'
import { shorten } from '../model/text.ts'
import { isoTime } from '../model/time.ts'
import type { Said } from './handoff.ts'
import { cutSummary } from './outline.ts'
import { isSmallTalk, type Turn, wordsIn } from './turns.ts'
import { weightOf } from './wording.ts'

export const SUMMARY_LENGTH = 6000

const WEIGHTS = ['correction', 'request', 'paste']
/** An agent that writes a checkpoint then says so, and that is not further work. */
const STEPS_AFTER_CHECKPOINT = 2
const MAX_INSTRUCTIONS = 40
const MAX_QUOTED_DECISIONS = 12
const EXCERPT_MESSAGES = 6

const DECISION_WORD = /decision|decided|go with|going with|settled on/i
const DECISION =
  /^\W*(final |design |key )?decisions?\W*:\s*\S|\b(we|I)(['’]ve| have)? (decided|settled on)\b|\b(let['’]s|we['’]ll|I['’]ll) go with\b/i

export const quote = (text: string, length: number): string => shorten(text.trim(), length * 0.7, length * 0.3)

export interface QuotedDecision {
  text: string
  time?: number
}

/** `checkpoints` are oldest first. */
export function whatWasSaid(
  messages: readonly SavedMessage[],
  turns: readonly Turn[],
  checkpoints: readonly Checkpoint[],
): Omit<Said, 'decisions'> & { quoted: QuotedDecision[] } {
  const isAllSmallTalk = turns.every(isSmallTalk)
  const smallTalk = new Set(
    turns.flatMap((turn) => (isSmallTalk(turn) && !isAllSmallTalk ? [messages[turn.index], ...turn.work] : [])),
  )
  const speech = messages.flatMap((message) => {
    const { role } = message
    if ((role !== 'user' && role !== 'assistant') || smallTalk.has(message)) return []
    const text = wordsIn(message)
    return text ? { role, text, time: message.time } : []
  })
  const meant = turns.filter(({ kind }) => kind !== 'pleasantry' && kind !== 'nudge')
  const [goal, ...later] = (meant.length > 0 ? meant : turns).map(({ words }) => words)
  const distinct = [...new Set(later.reverse())].reverse()
  const instructions = chooseInstructions(distinct, MAX_INSTRUCTIONS)
  const lastReply = speech.findLast(({ role }) => role === 'assistant')?.text
  const quoted = speech
    .flatMap(({ text, time }) => decisionsIn(text).map((sentence) => ({ text: sentence, time })))
    .slice(-MAX_QUOTED_DECISIONS)

  return {
    goal: goal === undefined ? null : quote(goal, 4000),
    instructions: instructions.map((text) => quote(text, 1000)),
    instructionsLeftOut: distinct.length - instructions.length,
    ...latestSummary(messages, checkpoints),
    lastReply: lastReply === undefined ? null : quote(lastReply, 2000),
    quoted,
    excerpt: speech.slice(-EXCERPT_MESSAGES).map(({ role, text }) => ({ role, text: quote(text, 600) })),
  }
}

/** The ones that matter most, in their own order: the last two, then corrections, others and pastes; each kind from both ends. */
export function chooseInstructions(instructions: readonly string[], count: number): string[] {
  if (instructions.length <= count) return [...instructions]
  const rank = (text: string, index: number): number => {
    const fromEnd = instructions.length - 1 - index
    const kind = fromEnd < 2 ? 0 : 1 + WEIGHTS.indexOf(weightOf(text))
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
): Pick<Said, 'summary' | 'summarySource' | 'summaryAt' | 'summaryAge' | 'summaryOutdated'> {
  function at(index: number, text: string, summarySource: 'checkpoint' | 'compaction', allowed: number) {
    const newer = messages.slice(index + 1)
    const steps = newer.filter(({ role }) => role === 'assistant').length
    const summaryOutdated = steps > allowed || newer.some(({ role }) => role === 'user')
    return {
      summary: cutSummary(text.trim(), SUMMARY_LENGTH),
      summarySource,
      summaryAt: null,
      summaryAge: newer.length,
      summaryOutdated,
    }
  }
  const written = checkpoints.findLast(({ summary }) => summary)
  if (written?.summary) {
    const index = messages.findIndex(({ id }) => id === written.head)
    return {
      ...at(index, written.summary, 'checkpoint', STEPS_AFTER_CHECKPOINT),
      summaryAt: isoTime(written.createdAt),
    }
  }
  const index = messages.findLastIndex(({ parts }) => parts.some(({ type }) => type === 'summary'))
  const [compaction] = index < 0 ? [] : partsOf(messages.slice(index, index + 1), 'summary')
  return compaction
    ? at(index, compaction.text, 'compaction', 0)
    : { summary: null, summarySource: null, summaryAt: null, summaryAge: 0, summaryOutdated: false }
}
