import type { Rule } from './hints.ts'
import { isPath } from './names.ts'
import { isPlaceholder, looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Span } from './span.ts'

/** How a value is written: as in a .env file or on a command line, in quotes, or bare, where it may well be code. */
type Form = 'setting' | 'quoted' | 'bare'
type Kind = 'password' | 'secret' | 'key'

/** How each word of NAME_END starts. */
const NAME_STARTS = ['pass', 'pw', 'secr', 'toke', 'key', 'cred', 'auth', '_pat', 'salt']
const NAME_END =
  /(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|credentials?|auth|_pat|salt)(?:[_-]?(?:\d{1,2}|base|data|value|b64|base64|prod|production|dev|staging|test|live|old|new))?(?![\w-])/i
/** The same, where a value may follow. Most such words are prose or code, and this spares them the rest. */
const ASSIGNED = new RegExp(
  String.raw`${NAME_END.source}(?=[\\"'\]:=>\t\r\n]| [ \t:=]| (?<=(?:--|ENV )[\w-]{1,80} ))`,
  'iy',
)
// The rest of `- name: API_TOKEN`, `value: …` in Kubernetes, and of `define('DB_PASSWORD', …)`.
const PAIRING = /["']?\r?\n[ \t]{1,40}value: |["'], ?(?=["'])/y
const OPERATOR = /(?:\\?["'])?\]?(?::[ ]?(?:string|str)(?= =))?[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40}|[ >]/y
const QUOTED = /\\"([^"\\\n]*)\\"|"((?:[^"\\\n]|\\.){0,8192})"|'([^'\n]*)'|`([^`\n]*)`/y
const TO_SPACE = /["']?([^\s"'`\\]+)/y
const TO_DELIMITER = /([^\s"'`\\,;&<]+)/y

const PASSWORD = /(?:password|passwd|passphrase|_pass|_pwd?)$/
const SECRET =
  /(?:secret|token|(?:api|access|secret|private|signing|encryption|master|auth|license|app|account|client|subscription)_?key)$/
const KEY = /(?:_key|credentials?|(?:^|_)(?:auth|pass|pwd|pat|salt))$/
const NOT_SECRET =
  /(?:public|pub|publishable|page|next|continuation|cache|idempotency|primary|sort|partition|gpg)_(?:key|token)$|^old_?pwd$/
const QUALIFIER = /_?(?:\d+|base|data|value|b64|base64|prod|production|dev|staging|test|live|old|new)$/

const CODE = /^[!&*(]*[A-Za-z_$][\w$]*(?:(?:\??\.|->|::)[A-Za-z_$][\w$]*)*(?:[([<].*)?[!?)\]}]*(?:(?<=\)):)?$/
const REFERENCE =
  /^(?:(?:process|os|import|this|self|config|settings|env|var|secrets)\.|[\w.]+(?:\(|\[|\(.*\)|\[.*\])$)/
const LOCATION = /^(?:[a-z]+:\/\/|~?\.{0,2}\/[a-z.]+\/|\.{1,2}\/|sha\d+[-:])|\.(?:pem|key|json|txt)$/
const VERSION_OR_REGEX = /^(?:[~^]?\d+(?:\.\d+){2,}$|\/[[^])/
const CONSTANT = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/

/** Values given to a secret-sounding name, in .env, shell, YAML, JSON, TOML, XML, code or a flag. */
export const ASSIGNMENTS: Rule = { hints: NAME_STARTS, loose: true, spansIn: assignmentSpans }

function assignmentSpans(text: string, starts: number[]): Span[] {
  const spans: Span[] = []
  let nameEnd = 0
  let readTo = 0
  for (const index of starts) {
    const ending = index >= nameEnd && matchAt(ASSIGNED, text, index)?.[0]
    if (!ending) continue
    nameEnd = index + ending.length
    if (index < readTo) continue
    const pairing = ending === ending.toUpperCase() ? matchAt(PAIRING, text, nameEnd) : null
    const operator = (pairing ?? matchAt(OPERATOR, text, nameEnd))?.[0]
    if (!operator) continue
    const name = nameBefore(text, index) + ending
    const before = text[nameEnd - name.length - 1] ?? ''
    const isFlag = name.startsWith('--')
    if (
      (operator === ' ' && !isFlag && !text.endsWith('ENV ', nameEnd - name.length)) ||
      (operator === '>' && before !== '<')
    )
      continue
    const kind = kindOf(name)
    // In grep's `src/token:12:…`, the name is a file's.
    if (!kind || (before === '/' && operator === ':' && /^\d+:/.test(text.slice(nameEnd + 1, nameEnd + 9)))) continue

    const at = nameEnd + operator.length
    const isSetting = isFlag || (/^(?:=|: +)$/.test(operator) && name === name.toUpperCase() && before !== '.')
    const isParameter = operator === '=' && /[?&;]/.test(before)
    const quoted = matchAt(QUOTED, text, at)
    const match = quoted ?? matchAt(isSetting && !isParameter ? TO_SPACE : TO_DELIMITER, text, at)
    const written = match?.slice(1).find((group) => group !== undefined)
    if (!match || !written) continue
    const value = quoted ? written : written.slice(0, written.search(/[,;.]?$/))
    const start = at + match[0].indexOf(written)
    if (!quoted) readTo = start + value.length

    const isLiteral = quoted || isParameter || operator === '>'
    const isWord = operator === ' ' && !quoted
    const form =
      isSetting && !isWord && (operator === '=' || kind === 'password') ? 'setting' : isLiteral ? 'quoted' : 'bare'
    if (isSecret(kind, value, form)) spans.push({ start, end: start + value.length, label: labelOf(kind) })
  }
  return spans
}

/** The label for the value of an object's key, when the two together make a secret. */
export function propertyLabel(name: string, value: string): string | undefined {
  if (name.length > 100 || !NAME_END.test(name)) return undefined
  const kind = kindOf(name)
  return kind && isSecret(kind, value, name === name.toUpperCase() ? 'setting' : 'quoted') ? labelOf(kind) : undefined
}

function isSecret(kind: Kind, value: string, form: Form): boolean {
  if (value.length < (kind === 'password' ? 4 : 8)) return false
  if (isPlaceholder(value) || isPath(value)) return false
  if ([REFERENCE, LOCATION, VERSION_OR_REGEX, CONSTANT].some((shape) => shape.test(value))) return false
  if (/\s/.test(value)) return form === 'setting' && kind !== 'key' && !/^\W|\n/.test(value)
  if (kind === 'key') return value.length >= 16 && looksGenerated(value) && !/[(){}]/.test(value)
  if (form === 'setting') return kind === 'password' || !/^[\d_]{1,12}$/.test(value)
  if (form === 'bare' && CODE.test(value))
    return /^[\w!]+$/.test(value) && (looksGenerated(value) || isWordAndNumber(value))
  if (form === 'bare' && /^[-([{/=]/.test(value))
    return value.length >= 16 && looksGenerated(value) && !/[()]/.test(value)
  if (looksGenerated(value) || mixesLettersAndDigits(value)) return true
  if (kind === 'password' && /^[a-z]+(?:-[a-z]+){2,}$/.test(value)) return !value.includes('password')
  return (
    kind === 'password' && form === 'quoted' && /^[a-z\d][!-~]{5,}$/.test(value) && !/pass(?:word|phrase)/i.test(value)
  )
}

/** `hunter2` or `s3cret`, unlike the names `password2` and `Uint8Array`. */
function isWordAndNumber(value: string): boolean {
  return (
    value.length >= 6 &&
    /\d/.test(value) &&
    !/pass(?:word|wd)|token|key|secret\d?$|array|int\d|utf|sha\d|base64|^_/i.test(value)
  )
}

function kindOf(name: string): Kind | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toLowerCase()
    .replace(QUALIFIER, '')
  if (NOT_SECRET.test(words) || name === 'PWD') return undefined
  if (PASSWORD.test(words)) return 'password'
  if (SECRET.test(words)) return 'secret'
  return KEY.test(words) ? 'key' : undefined
}

function labelOf(kind: Kind): string {
  return kind === 'password' ? 'password' : 'secret'
}

function nameBefore(text: string, end: number): string {
  let start = end
  while (end - start < 64 && /[\w-]/.test(text[start - 1] ?? '')) start--
  // In JSON-escaped text, the n of `\n` is no part of the name.
  return text.slice(text[start - 1] === '\\' && start < end ? start + 1 : start, end)
}

function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index
  return sticky.exec(text)
}
