import { clean } from '@handshake/core/printable'
import { mapKeysAndStrings } from '../../model/map-strings.ts'
import { ARGUMENTS } from './arguments.ts'
import { ASSIGNMENTS, propertyLabel } from './assignments.ts'
import { CREDENTIALS } from './credentials.ts'
import { spanFinder } from './hints.ts'
import { MANIFESTS } from './manifests.ts'
import { couldBeFolder, couldBeName, namesAt } from './names.ts'
import { isDistinctive, occurrenceFinder } from './occurrences.ts'
import { answerSpans, outputSpans, PASTED_OUTPUTS } from './outputs.ts'
import { PRIVATE_KEYS } from './private-keys.ts'
import type { Secrets, Span } from './span.ts'
import { syntaxRule } from './syntax.ts'
import { KEYS_KEPT, type Texts, textsOf } from './texts.ts'
import { tokensIn } from './tokens.ts'

export type { Secrets }

export interface Redacted<T> {
  value: T
  /** How many distinct secrets were replaced, by label. */
  found: Record<string, number>
}

interface Known {
  secrets: Secrets
  /** Those that cannot be told from ordinary text. */
  plain: string[]
  occurrencesIn(text: string): Span[]
}

interface Scan {
  secrets: Map<string, string>
  spansByText: Map<string, Span[]>
  /** Whether some text may be a secret by the key that it is the value of. */
  hasProperties: boolean
}

const PLACEHOLDER = /\[REDACTED:[a-z\d-]{1,40}\]/g
/** No text that is shorter gives a secret away. */
const SHORTEST_CONTEXT = 8
const SYNTAXES = [...CREDENTIALS, ...ARGUMENTS].map(syntaxRule)
const spansIn = spanFinder([PRIVATE_KEYS, MANIFESTS, PASTED_OUTPUTS, ...SYNTAXES, ASSIGNMENTS])

/**
 * Replaces the secrets in a string or JSON value, and any `known` from elsewhere, with labelled placeholders. A value that
 * has none may be given back uncopied.
 */
export function redact<T>(value: T, known?: Secrets): Redacted<T> {
  return redactorFor(known)(value)
}

/** `redact` for many values, which prepares the search for what is `known` only once. */
export function redactorFor(secrets: Secrets = new Map()): <T>(value: T) => Redacted<T> {
  const plain = [...secrets.keys()].filter((secret) => !isDistinctive(secret))
  const known = { secrets, plain, occurrencesIn: occurrenceFinder(secrets) }
  return (value) => redactWith(value, known)
}

function redactWith<T>(value: T, known: Known): Redacted<T> {
  const texts = textsOf(value)
  const { secrets, spansByText, hasProperties } = scan(texts)
  const all = secrets.size === 0 ? known.secrets : new Map([...known.secrets, ...secrets])
  const { repeatsByText } = repeatsIn(texts, all, secrets.size === 0 ? known.occurrencesIn : undefined)
  const mayHaveSecrets = hasProperties || spansByText.size + repeatsByText.size + known.plain.length > 0
  if (!mayHaveSecrets) return { value, found: {} }
  const replaced = new Map<string, string>()

  const result = mapKeysAndStrings(value, (text, key) => {
    const spans = [...(spansByText.get(text) ?? []), ...propertySpans(text, key), ...(repeatsByText.get(text) ?? [])]
    if (key === 'output') for (const span of plainAnswerSpans(text, known.plain)) spans.push(span)
    if (spans.length === 0) return text
    let safe = ''
    let from = 0
    for (const span of merged(outsidePlaceholders(text, spans))) {
      const secret = text.slice(span.start, span.end)
      const label = all.get(secret) ?? span.label
      replaced.set(secret, label)
      safe += `${text.slice(from, span.start)}[REDACTED:${label}]`
      from = span.end
    }
    return safe + text.slice(from)
  })

  const found: Record<string, number> = {}
  for (const label of replaced.values()) found[label] = (found[label] ?? 0) + 1
  return { value: result, found }
}

/**
 * The secrets in a value, for redacting an excerpt that lacks the context which gave them away. Those that name a
 * folder, file or branch in `places` are left out.
 */
export function secretsIn(value: unknown, places?: unknown): Secrets {
  const { secrets } = scan(textsOf(value))
  const doubtful = new Map([...secrets].filter(([secret, label]) => couldBeFolder(secret, label)))
  if (doubtful.size > 0) for (const name of repeatsIn(textsOf([value, places]), doubtful).names) secrets.delete(name)
  return secrets
}

function scan({ keysByText, runs }: Texts): Scan {
  const spansByText = new Map<string, Span[]>()
  const secrets = new Map<string, string>()
  let hasProperties = false
  const learn = (text: string, spans: Span[]): void => {
    for (const { start, end, label, repeats = [text.slice(start, end)] } of spans) {
      for (const secret of repeats) if (isDistinctive(secret)) secrets.set(secret, label)
    }
  }
  for (const [text, keys] of keysByText) {
    for (const key of keys) {
      const spans = propertySpans(text, key)
      hasProperties ||= spans.length > 0 || keys.length === KEYS_KEPT
      learn(text, spans)
    }
    if (text.length < SHORTEST_CONTEXT) continue
    const spans = spansIn(text)
    if (spans.length > 0) spansByText.set(text, spans)
    learn(text, spans)
    // A colour code may stand between a name and its value.
    if (text.includes('\x1b')) learn(clean(text), spansIn(clean(text)))
  }
  for (const { command, output } of runs) {
    const spans = outputSpans(command, output)
    if (spans.length === 0) continue
    spansByText.set(output, [...(spansByText.get(output) ?? []), ...spans])
    learn(output, spans)
    for (const { start, end, label, repeats } of spans) if (!repeats) secrets.set(output.slice(start, end), label)
  }
  // Last, because a provider's name says more than "secret".
  for (const [token, label] of tokensIn(keysByText.keys())) secrets.set(token, label)
  return { secrets, spansByText, hasProperties }
}

/** Where secrets are repeated, but for those that are also the `names` of folders, files or branches. */
function repeatsIn(
  { keysByText }: Texts,
  secrets: Secrets,
  occurrencesIn = occurrenceFinder(secrets),
): { repeatsByText: Map<string, Span[]>; names: Set<string> } {
  const repeatsByText = new Map<string, Span[]>()
  const names = new Set<string>()
  if (secrets.size === 0) return { repeatsByText, names }
  for (const [text, keys] of keysByText) {
    const spans = occurrencesIn(text).filter(({ start, end, label }) => {
      const secret = text.slice(start, end)
      if (names.has(secret) || !couldBeFolder(secret, label)) return true
      const naming = namesAt(text, start, end, keys)
      if (naming === 'surely') names.add(secret)
      return naming === 'no' || !couldBeName(secret)
    })
    if (spans.length > 0) repeatsByText.set(text, spans)
  }
  for (const [text, spans] of repeatsByText)
    repeatsByText.set(
      text,
      spans.filter(({ start, end }) => !names.has(text.slice(start, end))),
    )
  return { repeatsByText, names }
}

/** A plain word that a secret store answered, in a result that is redacted apart from its call. */
function plainAnswerSpans(output: string, words: readonly string[]): Span[] {
  if (!words.some((word) => output.includes(word))) return []
  return answerSpans(output, true).filter(({ start, end }) => words.includes(output.slice(start, end)))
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
