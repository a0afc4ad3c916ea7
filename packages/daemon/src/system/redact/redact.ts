import { mapKeysAndStrings } from '../../model/map-strings.ts'
import { assignmentSpans, propertyLabel } from './assignments.ts'
import { credentialSpans } from './credentials.ts'
import { isDistinctive, occurrenceFinder } from './occurrences.ts'
import { keyLines, privateKeySpans } from './private-keys.ts'
import type { Secrets, Span } from './span.ts'
import { tokensIn } from './tokens.ts'

export type { Secrets }

export interface Redacted<T> {
  value: T
  /** How many distinct secrets were replaced, by label. */
  found: Record<string, number>
}

const PLACEHOLDER = /\[REDACTED:[a-z\d-]{1,40}\]/g

/** Replaces the secrets in a string or JSON value, and any `known` from elsewhere, with labelled placeholders. */
export function redact<T>(value: T, known: Secrets = new Map()): Redacted<T> {
  const { secrets, spansByText } = scan(value)
  const all = new Map([...known, ...secrets])
  const occurrencesIn = occurrenceFinder(all)
  const replaced = new Map<string, string>()

  const result = mapKeysAndStrings(value, (text, key) => {
    const spans = [...(spansByText.get(text) ?? []), ...propertySpans(text, key), ...occurrencesIn(text)]
    if (spans.length === 0) return text
    let clean = ''
    let from = 0
    for (const span of merged(outsidePlaceholders(text, spans))) {
      const secret = text.slice(span.start, span.end)
      const label = all.get(secret) ?? span.label
      replaced.set(secret, label)
      clean += `${text.slice(from, span.start)}[REDACTED:${label}]`
      from = span.end
    }
    return clean + text.slice(from)
  })

  const found: Record<string, number> = {}
  for (const label of replaced.values()) found[label] = (found[label] ?? 0) + 1
  return { value: result, found }
}

/** The secrets in a value, for redacting an excerpt that lacks the context which gave them away. */
export function secretsIn(value: unknown): Secrets {
  return scan(value).secrets
}

function scan(value: unknown): { secrets: Secrets; spansByText: Map<string, Span[]> } {
  const spansByText = new Map<string, Span[]>()
  const secrets = new Map<string, string>()
  const learn = (text: string, { start, end, label }: Span): void => {
    const secret = text.slice(start, end)
    for (const part of label === 'private-key' ? keyLines(secret) : [secret]) {
      if (isDistinctive(part)) secrets.set(part, label)
    }
  }
  mapKeysAndStrings(value, (text, key) => {
    for (const span of propertySpans(text, key)) learn(text, span)
    if (spansByText.has(text)) return text
    const spans = [...privateKeySpans(text), ...credentialSpans(text), ...assignmentSpans(text)]
    spansByText.set(text, spans)
    for (const span of spans) learn(text, span)
    return text
  })
  // Last, because a provider's name says more than "secret".
  for (const [token, label] of tokensIn(spansByText.keys())) secrets.set(token, label)
  return { secrets, spansByText }
}

function propertySpans(text: string, key: string | undefined): Span[] {
  const label = key && propertyLabel(key, text)
  return label ? [{ start: 0, end: text.length, label }] : []
}

function outsidePlaceholders(text: string, spans: Span[]): Span[] {
  if (!text.includes('[REDACTED:')) return spans
  const taken = new Uint8Array(text.length)
  for (const { 0: placeholder, index } of text.matchAll(PLACEHOLDER)) taken.fill(1, index, index + placeholder.length)
  return spans.filter(({ start, end }) => !taken[start] || !taken[end - 1])
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = []
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = result.at(-1)
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end)
    else result.push({ ...span })
  }
  return result
}
