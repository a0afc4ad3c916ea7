import { attached, attachedName } from '../model/attachment.ts'
import { holds, type Message, partsOf, textOf } from '../model/message.ts'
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

export const isSmallTalk = ({ kind }: Pick<Turn, 'kind'>): boolean => kind === 'pleasantry' || kind === 'sign-off'

/** What someone wrote themselves, and then the names of the files that came with it. */
export function wordsIn(message: Message): string {
  const only = message.parts.length === 1 ? message.parts[0] : undefined
  if (only?.type === 'text' && !attachedName(only.text)) return only.text.trim()
  const texts = partsOf([message], 'text').map(({ text }) => text)
  const files = texts.flatMap((text) => attachedName(text) ?? []).map((name) => attached(name).text)
  return [...texts.filter((text) => !attachedName(text)), ...files].join('\n\n').trim()
}

export function repliesIn(messages: readonly Message[]): string[] {
  return messages.flatMap((message) => (message.role === 'assistant' && textOf(message).trim()) || [])
}

export function turnsOf(messages: readonly Message[]): Turn[] {
  const turns: Turn[] = []
  messages.forEach((message, index) => {
    const words = message.role === 'user' ? wordsIn(message) : ''
    if (words) turns.push({ kind: holds(message, 'tool_result') ? 'aside' : 'request', words, index, work: [] })
    else turns.at(-1)?.work.push(message)
  })
  let before = ''
  // Small talk does not close a question: the answer may come after the weekend.
  let open = ''
  return turns.map((turn) => {
    const kind = turn.kind === 'aside' ? turn.kind : kindOf(turn, before)
    const question = kind === 'request' && questionBehind(turn.words, open)
    before = repliesIn(turn.work.slice(-2)).at(-1) ?? ''
    if (!isSmallTalk({ kind }) || asks(before) || !asks(open)) open = before
    return { ...turn, kind, words: question ? `${turn.words}\n(In answer to the agent's: ${question})` : turn.words }
  })
}

function kindOf({ words, work }: Turn, before: string): Turn['kind'] {
  const courtesy = courtesyOf(words)
  const worked = work.some((message) => holds(message, 'tool_call'))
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

export function requestsSincePlan(turns: readonly Turn[], plan: string | undefined): number {
  if (!plan) return 0
  const holdsPlan = ({ words, work }: Turn): boolean =>
    words.includes(plan.trim()) ||
    partsOf(work, 'tool_call').some(({ action }) => action?.kind === 'plan' && action.text === plan)
  return turns.slice(turns.findLastIndex(holdsPlan) + 1).filter(({ kind }) => kind === 'request').length
}
