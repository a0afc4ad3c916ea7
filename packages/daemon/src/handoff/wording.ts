// What kind of thing a message is, as far as its words tell.

import { attachedName } from '../model/attachment.ts'
import { ending } from '../model/text.ts'

const wordSet = (words: string): Set<string> => new Set(words.split(/\s+/))

const COURTESY = wordSet(`thanks thank thx ty tysm cheers bye goodbye goodnight night weekend evening morning holiday
  tomorrow appreciate appreciated welcome hi hello hey later care day enjoy merci gracias danke obrigado obrigada grazie
  спасибо 谢谢 ありがとう`)
const PRAISE = wordSet(`ok okay great good nice perfect awesome cool excellent brilliant amazing wonderful lovely
  beautiful fantastic lgtm works worked helpful`)
const FILLER = wordSet(`a all and are be been for have i im is it its lot lots many me much now one really so that thats
  the this to too today very was we were you youre your help job work well done looks sounds see talk soon take on
  everything again then here needed monday next week time ya mate man friend claude codex gemini`)

const FAREWELL = /\b(you['’]re welcome|you too|(have|enjoy) (a|your|the) [\w ]{0,20}(weekend|day|night|evening|one))\b/i
const GO_ON = /^(please |ok,? )?(continue|go on|carry on|keep going|resume|proceed|retry|try again)(,? please)?\W*$/i
const ASSENT = /^\W*(y(es|ep|eah|up)?|no(pe)?|ok(ay)?|sure|go ahead|go for it|do (it|that|so)|please do|sounds good)\b/i
const CHOICE =
  /^\W*((let['’]?s )?(go with|do|use) )?((option |#)\w\b|([a-e]|\d)(\W*$|[,.)]| and | please)|both|neither|all of|the (first|second|third|last|former|latter))/i
const CORRECTION =
  /\b(never|don['’]?t|do not|must|always|instead|actually|stop|only|avoid|keep|important|remember|wrong|undo|revert|remove|again)\b|^no\b/i
const MACHINE_LINE =
  /^\s*(at \S+ \(|File "|\[|[$>+|✓✗×●] |\d{4}-\d\d|\d\d:\d\d|(npm )?(ERR|WARN|INFO|DEBUG|TRACE|FAIL|PASS)|\w*([Ee]rror|[Ww]arning|Exception)(\[\w+\])?:)|\w\.\w+:\d+|[{};]\s*$/
const EXAMINED = 3000

const isPolite = (word: string): boolean => COURTESY.has(word) || PRAISE.has(word) || FILLER.has(word)

/** `thanks` asks for nothing. `praise` asks for nothing unless it answers a question. */
export function courtesyOf(text: string): 'thanks' | 'praise' | undefined {
  if (text.length > 200 || /^\/|\?/.test(text)) return undefined
  // Settles most prompts without the pattern below, which is slow to compile.
  if (text.split(' ').some((word) => /^[a-z]+$/.test(word) && !isPolite(word))) return undefined
  const words =
    text
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{N}]+/gu) ?? []
  if (words.length === 0) return /[👍🙏🎉❤]/u.test(text) ? 'praise' : undefined
  if (!words.every(isPolite)) return undefined
  if (words.some((word) => COURTESY.has(word))) return 'thanks'
  return words.some((word) => PRAISE.has(word)) ? 'praise' : undefined
}

export const isFarewell = (reply: string): boolean => reply.length < 200 && FAREWELL.test(reply)
export const onlySaysGoOn = (prompt: string): boolean => GO_ON.test(prompt)
export const asks = (reply: string): boolean => /[?？](\W|$)/.test(reply.slice(-600))

/** The end of the reply that a prompt answers, where the prompt means nothing without it. */
export function questionBehind(prompt: string, reply: string): string | undefined {
  if (prompt.length > 100 || !reply) return undefined
  if (CHOICE.test(prompt)) return ending(reply, 700)
  const isTerse = prompt.split(/\s+/).length <= 2 && prompt.length <= 20 && !prompt.startsWith('/')
  if (!(asks(reply) ? isTerse || ASSENT.test(prompt) : isTerse && ASSENT.test(prompt))) return undefined
  const paragraphs = ending(reply, 700).split(/\n{2,}/)
  return ending(paragraphs.slice(paragraphs.findLastIndex(asks)).join('\n\n'), 400)
}

/** How much a prompt has to say to the next agent. Words inside a pasted log are not the user's. */
export function weightOf(prompt: string): 'correction' | 'request' | 'paste' {
  const start = prompt
    .slice(0, EXAMINED)
    .split('\n')
    .filter((line) => !attachedName(line))
    .join('\n')
    .trim()
  const lines = start.replace(/```.*?(```|$)/gs, '').split('\n')
  const shapeOf = (line: string): string => line.replace(/\d+/g, '0').slice(0, 12)
  const shapes = new Map<string, number>()
  for (const line of lines) shapes.set(shapeOf(line), (shapes.get(shapeOf(line)) ?? 0) + 1)
  const own = lines.filter((line) => !MACHINE_LINE.test(line) && (shapes.get(shapeOf(line)) ?? 0) < 4)
  const words = own.join('\n')
  if (words.length >= start.length / 2) return CORRECTION.test(words) ? 'correction' : 'request'
  return own[0] === lines[0] && CORRECTION.test(own[0] ?? '') ? 'correction' : 'paste'
}
