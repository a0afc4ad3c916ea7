import { isPlaceholder, looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Span } from './span.ts'

interface Syntax {
  label: string
  /** Its first group is the secret. */
  pattern: RegExp
  accepts?(value: string): boolean
}

const SYNTAXES: Syntax[] = [
  { label: 'password', pattern: /:\/\/[^\s:/"'`<>[\]]{0,128}:(?!\d+[?#,])([^\s/"'`<>\\]{1,256})@(?=[\w[$])/dg },
  { label: 'telegram-token', pattern: /(?<!\d)\d{8,10}:(AA[\w-]{33})(?![\w-])/dg },
  {
    label: 'bearer-token',
    pattern: /\b(?:[Bb]earer|: [Tt]oken) ([\w.~+/-]{8,}=*)/dg,
    accepts: (value) => looksGenerated(value) || (value.length >= 12 && mixesLettersAndDigits(value)),
  },
  {
    label: 'secret',
    pattern: /\b(?:key|token|secret) is:? ["'`]?([\w+/-]{16,}=*)/dg,
    accepts: looksGenerated,
  },
  {
    label: 'basic-auth',
    pattern: /\b[Bb]asic ([A-Za-z\d+/]{8,}={0,2})/dg,
    accepts: (value) => /^[!-9;-~]+:[ -~]+$/.test(Buffer.from(value, 'base64').toString('latin1')),
  },
  { label: 'password', pattern: /\bcurl\b[^\n]{0,200}? (?:-u ?|--user[ =])["']?[^\s:]{1,64}:([^\s"'`\\]{4,256})/dg },
  {
    label: 'password',
    pattern: /\b(?:mysql(?:dump|admin)?|mariadb) [^\n|;&]{0,200}?(?<= )-p["']?([^\s"'`\\]{4,256})/dg,
  },
  {
    label: 'password',
    pattern: /\b(?:sshpass|docker login|redis-cli)(?= )[^\n|;&]{0,120}? -[pa] ["']?(?!\d+\s)([^\s"'`\\]{4,256})/dg,
  },
  {
    label: 'password',
    pattern:
      /\b(?:[Pp]assword(?: is| to)?|PASSWORD|IDENTIFIED BY) ["'`]?([^\s"'`\\()<>=]{5,128}[^\s"'`\\()<>=.,;:])(?![^\s"'`\\.,;)])/dg,
    accepts: (value) => mixesLettersAndDigits(value) && !/^(?:argon2|pbkdf2|sha-?\d|base64|utf-?\d)|:\/\//i.test(value),
  },
]

/** A piece of each syntax, so that most texts are searched only once. */
const ANY_SYNTAX =
  /:\/\/|earer |\d:AA|key is|secret is|oken |asic |curl|mysql|mariadb|sshpass|docker login|redis-cli|assword |PASSWORD |FIED BY/

/** Secrets known by the syntax around them: a URL, an Authorization header, a command's password option. */
export function credentialSpans(text: string): Span[] {
  if (!ANY_SYNTAX.test(text)) return []
  const spans: Span[] = []
  for (const { label, pattern, accepts } of SYNTAXES) {
    for (const { 1: value, indices } of text.matchAll(pattern)) {
      const range = indices?.[1]
      if (!value || !range || isPlaceholder(value) || accepts?.(value) === false) continue
      spans.push({ start: range[0], end: range[1], label })
    }
  }
  return spans
}
