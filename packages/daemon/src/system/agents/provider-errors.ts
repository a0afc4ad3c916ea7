// For agents that pass a provider's error on, where its own code or sentence is all that tells a limit from a throttle.
import { type StatusReport, USAGE_LIMIT } from '../../model/status.ts'
import { oneLine } from '../../model/text.ts'

const REASON_LENGTH = 80
/** A longer wait is a limit, whatever it is called. Gemini CLI draws its line here too. */
export const LONGEST_THROTTLE = 5 * 60_000
/** A shorter wait is a retry's backoff, and says nothing of when a limit ends. */
const SHORTEST_RESET = 60_000
const FURTHEST_RESET = 62 * 86_400_000

const SPENT =
  /(?<!not your )usage.?limit|insufficient.(quota|balance|credits|funds)|credit balance|out of credits|spend(ing)?.(cap|limit)|daily (quota|limit)|per.?day|exhausted your capacity|quota.(has been )?exhausted|promotion.model.limit|limit: 0(?!\.?\d)/i
/** Providers say this both of an empty account and of a full minute. */
const OVER_QUOTA = /exceeded your current quota|quota exceeded/i
/** Alibaba calls its rates quotas too, and only these words tell them from a plan's. */
const PER_MINUTE = /per.?min|\b[RT]PM\b|(concurrency|usage) allocated quota|increase your quota limit|#token-limit/i
const RESET_DATE = /reset at (\d\d-\d\d) (\d\d:\d\d:\d\d) UTC/
const WAIT = /(?:try again|retry|resets?) (?:in|after) ~?((?:[\d.]{1,12} ?(?:ms|[dhms])[a-z]*,? ?){1,4})/i
const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

export interface ProviderError {
  message: string
  body?: string
  /** When it came, and how many milliseconds a field or header asks to wait from then. */
  time?: number
  wait?: number
  /** The agent has itself taken it for a limit. */
  isLimit?: boolean
  /** It is a 429 that every retry has met, which is a limit unless it names a short wait. */
  persists?: boolean
}

/** The limit that an error amounts to, if it does. */
export function limitIn(error: ProviderError): StatusReport | undefined {
  const { message, body = '', time, isLimit, persists } = error
  const text = `${message} ${body}`
  const stated = waitIn(text) ?? untilDateIn(text, time)
  const wait = Math.max(error.wait ?? 0, stated ?? 0)
  const passes = stated !== undefined || PER_MINUTE.test(text)
  const lasts =
    isLimit || wait > LONGEST_THROTTLE || SPENT.test(text) || (!passes && (persists || OVER_QUOTA.test(text)))
  if (!lasts) return undefined
  const resetsAt = time !== undefined && wait >= SHORTEST_RESET ? Math.round(time + wait) : undefined
  return { status: 'error', reason: USAGE_LIMIT, resetsAt }
}

/** Where an error that ends a turn leaves its session. */
export function errorStatus(error: ProviderError): StatusReport {
  return limitIn(error) ?? { status: 'error', reason: oneLine(error.message, REASON_LENGTH) }
}

/** An agent may retry until a limit resets, so a limit is reported before the retries end. */
export function retryStatus(error: ProviderError): StatusReport {
  return limitIn(error) ?? { status: 'waiting', reason: 'retry' }
}

/** The milliseconds in "Try again in ~90 min" or "will reset after 2h3m4s". */
function waitIn(text: string): number | undefined {
  const amounts = WAIT.exec(text)?.[1]?.toLowerCase().replaceAll('milli', 'ms')
  if (!amounts) return undefined
  const each = [...amounts.matchAll(/([\d.]+) ?(ms|[dhms])/g)]
  return each.reduce((sum, [, amount, unit = '']) => sum + (Number(amount) || 0) * (UNITS[unit] ?? 0), 0)
}

/** The milliseconds until "reset at 07-27 09:25:00 UTC", which names no year. */
function untilDateIn(text: string, time: number | undefined): number | undefined {
  const [, day, clock] = RESET_DATE.exec(text) ?? []
  if (!day || time === undefined) return undefined
  const year = new Date(time).getUTCFullYear()
  return [year, year + 1]
    .map((each) => Date.parse(`${each}-${day}T${clock}Z`) - time)
    .find((wait) => wait >= 0 && wait < FURTHEST_RESET)
}
