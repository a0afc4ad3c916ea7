import { createHash, randomBytes } from 'node:crypto'
import type { z } from 'zod'

/** One provider's wire format, and what that provider refuses. */
export interface Dialect {
  name: string
  path: RegExp
  /** Every reason for which the provider would refuse this request body. Pure. */
  refusals(body: unknown): string[]
  /** Only for a body that has no refusals. */
  read(body: unknown, path: string): Prompt
  answer(reply: Reply, body: unknown, path: string): Answer
  /** How the provider says that the allowance is spent, until that time in epoch milliseconds if one was chosen. */
  limit(resetsAt?: number, account?: string): Rejection
}

/** What a provider adds to an answer of status 429. */
export interface Rejection {
  headers?: Record<string, string | number>
  error?: object
}

/** What a model was sent, in no provider's words. */
export interface Prompt {
  model: string
  offersTools: boolean
  entries: Entry[]
}

export interface Entry {
  kind: 'system' | 'user' | 'assistant' | 'reasoning' | 'call' | 'result' | 'image'
  text: string
}

export interface Reply {
  think?: string
  say?: string
  calls?: Call[]
  /** The input tokens to report. A high count makes an agent compact. */
  tokens?: number
}

export interface Call {
  name: string
  namespace?: string
  /** A string is the input of a free-form tool. */
  input: string | Record<string, unknown>
}

export type Answer = { events: (string | Record<string, unknown>)[] } | { json: unknown }

export const CONTEXT_WINDOW = 200_000
export const IDENTIFIER = /^[\w-]+$/
export const USUAL_TOKENS = 1000
export const HOUR = 3_600_000

export function mintId(prefix: string): string {
  return prefix + randomBytes(12).toString('hex')
}

/** Stands in for a provider's signature: it holds only for the same words from the same signer. */
export function sign(signer: string, reasoning: string): string {
  return createHash('sha256').update(`${signer}\n${reasoning}`).digest('base64')
}

/** Joins a provider's own rules to those that every provider has. */
export function refusalsBy<T>(schema: z.ZodType<T>, rules: (request: T) => Iterable<string>): Dialect['refusals'] {
  return (body) => {
    const parsed = schema.safeParse(body)
    if (!parsed.success)
      return parsed.error.issues.map((issue) => `malformed ${issue.path.join('.')}: ${issue.message}`)
    return [...commonRules(body), ...rules(parsed.data)]
  }
}

function* commonRules(body: unknown): Iterable<string> {
  if ([...textsOf(body)].some((text) => !text.isWellFormed())) yield 'a string has a lone surrogate'
  const tokens = tokensIn(body)
  if (tokens > CONTEXT_WINDOW) yield `prompt is too long: ${tokens} tokens > ${CONTEXT_WINDOW} maximum`
}

/** The size of a whole request, with its tools. */
export function tokensIn(body: unknown): number {
  return Math.ceil([...textsOf(body)].reduce((sum, text) => sum + text.length, 0) / 4)
}

/** Every string but the bytes of images, which providers do not count as text. */
function* textsOf(value: unknown): Iterable<string> {
  if (typeof value === 'string' && !value.startsWith('data:image/')) yield value
  if (typeof value !== 'object' || value === null) return
  if ('mimeType' in value || ('type' in value && value.type === 'base64')) return
  for (const inner of Object.values(value)) yield* textsOf(inner)
}
