import type { Checkpoint } from '../model/checkpoint.ts'
import { holds, type Part, partsOf } from '../model/message.ts'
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

type Speech = SavedMessage & { role: 'user' | 'assistant' }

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
  const speech = messages.filter(
    (message): message is Speech =>
      (message.role === 'user' || message.role === 'assistant') && holds(message, 'text') && !smallTalk.has(message),
  )
  const meant = turns.filter(({ kind }) => kind !== 'pleasantry' && kind !== 'nudge')
  const [goal, ...later] = (meant.length > 0 ? meant : turns).map(({ words }) => words)
  const distinct = [...new Set(later.reverse())].reverse()
  const instructions = chooseInstructions(distinct, MAX_INSTRUCTIONS)
  const [lastReply] = lastOf(speech, 1, (message) => (message.role === 'assistant' ? wordsOf(message) : []))
  const quoted = lastOf(speech, MAX_QUOTED_DECISIONS, (message) =>
    message.parts.some(mentionsDecision)
      ? decisionsIn(wordsIn(message)).map((text) => ({ text, time: message.time }))
      : [],
  )

  return {
    goal: goal === undefined ? null : quote(goal, 4000),
    instructions: instructions.map((text) => quote(text, 1000)),
    instructionsLeftOut: distinct.length - instructions.length,
    ...latestSummary(messages, checkpoints),
    lastReply: lastReply === undefined ? null : quote(lastReply, 2000),
    quoted,
    excerpt: lastOf(speech, EXCERPT_MESSAGES, (message) =>
      wordsOf(message).map((text) => ({ role: message.role, text: quote(text, 600) })),
    ),
  }
}

/** The last few things that some messages give. It looks no further back than it must. */
function lastOf<Found>(speech: readonly Speech[], count: number, find: (message: Speech) => Found[]): Found[] {
  let found: Found[] = []
  for (const message of speech.toReversed()) {
    const more = find(message)
    if (more.length > 0) found = more.concat(found)
    if (found.length >= count) break
  }
  return found.slice(-count)
}

function wordsOf(message: Speech): string[] {
  return [wordsIn(message)].filter(Boolean)
}

function mentionsDecision(part: Part): boolean {
  return part.type === 'text' && DECISION_WORD.test(part.text)
}

/** The ones that matter most, in their own order: the last two, then corrections, others and pastes; each kind from both ends. */
export function chooseInstructions(instructions: readonly string[], count: number): string[] {
  if (instructions.length <= count) return [...instructions]
  const last = instructions.length - 1
  const distance = (index: number): number => Math.min(index + 0.5, last - index)
  const weighed: { text: string; index: number; rank: number }[] = []
  let foremost = 0
  for (const [index, text] of [...instructions.entries()].sort(([a], [b]) => distance(a) - distance(b))) {
    const rank = last - index < 2 ? 0 : 1 + WEIGHTS.indexOf(weightOf(text))
    weighed.push({ text, index, rank })
    // Nothing further in outranks a correction.
    if (rank <= 1 && ++foremost > count) break
  }
  return weighed
    .sort((a, b) => a.rank - b.rank)
    .slice(0, count)
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text)
}

/** Sentences that call themselves decisions. */
function decisionsIn(text: string): string[] {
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
  const index = messages.findLastIndex((message) => holds(message, 'summary'))
  const [compaction] = index < 0 ? [] : partsOf(messages.slice(index, index + 1), 'summary')
  return compaction
    ? at(index, compaction.text, 'compaction', 0)
    : { summary: null, summarySource: null, summaryAt: null, summaryAge: 0, summaryOutdated: false }
}
