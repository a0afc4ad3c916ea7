import { type Message, partsOf, textOf } from '../model/message.ts'
import { asks, courtesyOf, isFarewell, onlySaysGoOn, questionBehind } from './wording.ts'

/** Something that the user said, and what the agent did until they spoke again. */
export interface Turn {
  /**
   * An `aside` comes with a call's result, a `nudge` only says to go on, and a `pleasantry` asks for nothing. A `sign-off`
   * says more than that, but the agent took it for a goodbye.
   */
  kind: 'request' | 'aside' | 'nudge' | 'pleasantry' | 'sign-off'
  /** With the question, where they are a bare answer. */
  words: string
  /** The place of its prompt among the messages. */
  index: number
  work: Message[]
}

export const isSmallTalk = ({ kind }: Turn): boolean => kind === 'pleasantry' || kind === 'sign-off'

export function repliesIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => (message.role === 'assistant' && textOf(message).trim()) || [])
}

export function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = []
  for (const [index, message] of messages.entries()) {
    const words = message.role === 'user' ? textOf(message).trim() : ''
    const isAside = message.parts.some(({ type }) => type === 'tool_result')
    if (words) turns.push({ kind: isAside ? 'aside' : 'request', words, index, work: [] })
    else turns.at(-1)?.work.push(message)
  }
  return turns.map((turn, place) => {
    if (turn.kind === 'aside') return turn
    const before = repliesIn(turns[place - 1]?.work.slice(-2) ?? []).at(-1) ?? ''
    const kind = kindOf(turn, before)
    const question = kind === 'request' && questionBehind(turn.words, before)
    return { ...turn, kind, words: question ? `${turn.words}\n(In answer to the agent's: ${question})` : turn.words }
  })
}

function kindOf({ words, work }: Turn, before: string): Turn['kind'] {
  const courtesy = courtesyOf(words)
  const worked = partsOf(work, 'tool_call').length > 0
  if (courtesy === 'thanks' && !worked) return 'pleasantry'
  if ((courtesy || onlySaysGoOn(words)) && !asks(before)) return courtesy && !worked ? 'pleasantry' : 'nudge'
  const signsOff = !worked && words.length < 200 && !words.includes('?') && repliesIn(work).some(isFarewell)
  return signsOff ? 'sign-off' : 'request'
}

/** A prompt that holds the plan in force only names it, since the plan is given by itself. */
export function withPlanNamed(turns: readonly Turn[], plan: string | undefined): readonly Turn[] {
  const [title = '', ...rest] = plan?.trim().split('\n') ?? []
  if (!plan || rest.length === 0) return turns
  const name = `${title}\n[The rest is the plan, which is given by itself.]`
  return turns.map((turn) => ({ ...turn, words: turn.words.replace(plan.trim(), () => name) }))
}
