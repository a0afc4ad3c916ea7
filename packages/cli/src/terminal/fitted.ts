import type { Api } from '@handshake/daemon/api/operations/index'
import { count } from './words.ts'

type Receipt = Api['restore']['output']['receipt']

const MOST_NAMED = 8

const BOUNDS: Record<Receipt['boundedBy'], string> = {
  window: 'the window sets the budget',
  ceiling: 'restore.max_tokens in config.toml sets the budget',
  request: '--budget sets the budget',
}

/** The lines of a receipt that say what the model has room for, and what it cannot be given. */
export function fittedLines({ window, boundedBy, notCarried }: Receipt): [name: string, text: string][] {
  const size = `${count(window.tokens, 'token')}${window.assumed ? ' assumed' : ''}`
  return [
    ['Window', `${size} for ${window.model ?? 'the default model'}; ${BOUNDS[boundedBy]}`],
    ...namesOfLost(notCarried).map((text, index): [string, string] => [index === 0 ? 'Not sent' : '', text]),
  ]
}

export function namesOfLost(notCarried: Receipt['notCarried']): string[] {
  const named = notCarried.slice(-MOST_NAMED).map(({ name, reason }) => `${name}: ${reason}`)
  const more = notCarried.length - named.length
  return more > 0 ? [...named, `and ${more} more`] : named
}
