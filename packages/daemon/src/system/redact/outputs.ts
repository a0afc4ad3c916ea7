import type { Rule } from './hints.ts'
import { linesOf, spanIn } from './lines.ts'
import { manifestSpans } from './manifests.ts'
import { matchesOf } from './matches.ts'
import { isPath } from './names.ts'
import { isPlaceholder, looksGenerated, mixesLettersAndDigits } from './shapes.ts'
import type { Span } from './span.ts'

const HINT =
  /secret|token|pass|key|pwd|credential|get-parameter|vault|kv get|decrypt|\bop |\bbw |config:get|sops |output -raw|userlist/i
const SECRET_NAME = String.raw`\w{0,60}(?:SECRET|TOKEN|PASSWORD|PASS|_PWD|_KEY)\b`
/** Commands that print a secret. */
const REVEALING = new RegExp(
  `^(?:${[
    String.raw`aws .*\b(?:get-secret-value|get-random-password|get-parameters?\b.*--with-decryption|get-login-password|get-authorization-token|generate-db-auth-token|get-session-token|assume-role|create-access-key|kms decrypt|configure get \S*(?:secret|token))`,
    'gcloud .*(?:secrets versions access|print-(?:access|identity)-token|get-key-string)',
    'az .*(?:keyvault secret show|get-access-token|keys list|list-keys|credential (?:show|reset))',
    '(?:vault|bao) (?:kv get|read|print token|token create)',
    'op (?:read|item get)',
    String.raw`(?:pass|gopass) (?:show |-o |(?!(?:ls|list|init|insert|edit|rm|mv|cp|git|find|grep|generate)\b)\w)`,
    'bw get (?:password|notes)',
    '(?:gh|glab|fly|flyctl) auth token',
    `heroku (?:auth:token|config:get ${SECRET_NAME})`,
    String.raw`(?:kubectl|oc|k) .*\b(?:get secrets?\b.* (?:-o|--output|--template)[ =]?(?!name|wide)\S|create token|whoami -t)`,
    'doppler secrets get',
    'security find-(?:generic|internet)-password.* -w',
    'secret-tool lookup|lpass show|sops (?:-d|--decrypt|decrypt)|ansible-vault view|infisical secrets get',
    String.raw`(?:terraform|tofu|pulumi stack) output .*(?:secret|token|password|signing|_key\b)`,
    String.raw`(?:(?:docker|kubectl) .{0,100})?(?:printenv |echo "?\$\{?)${SECRET_NAME}\}?"?$`,
    String.raw`cat (?:\S*/run/secrets/\S+|\S*[/._-](?:token|password|secret|api[_-]?key)(?:\.txt)?|\S*master\.key|\S*passwd-\w*fs|\S*userlist\.txt)$`,
  ].join('|')})`,
)
/** Pipelines that cut a secret out of a file, or make one. */
const PICKING = new RegExp(
  String.raw`^grep [^|]{0,40}?${SECRET_NAME}[^|]*\| *(?:cut|awk|sed)|^openssl rand .*(?:secret|key|token|pass)`,
)
const WRAPPER = /^(?:(?:sudo|env|time|npx|(?:ba|z)?sh -l?c) +["']?|[A-Z_]+=\S* +|echo "?\$\()+/
const QUIET = /^(?:cd|export|set|source|\.|unset|true)\b|^echo$|^\w+=|^$/
const FILTER = /^ *(?:jq|yq|base64|tr|head|tail|cut|grep|awk|sed|cat|tee|xargs echo|python3?)\b/
const FIELD =
  /"(?:value|Value|data|Plaintext|SecretString|keyString|authorizationToken|primaryKey|secondaryKey)": ?"((?:[^"\\\n]|\\.){4,8192})"/g
const ANY_FIELD = /"([\w.-]{1,80})": ?"([^\s"\\]{8,8192})"/g
const ROW = /^([\w.-]{1,80})(?::? {2,}|: |\t|=)(\S+)$/
const QUOTED_LOGIN = /^"[^"]{1,64}" "([^"]{4,256})"/
const CELLS = /\t| {2,}| [|│] /
const PUBLIC =
  /(?:id|arn|name|time|date|at|on|version|expiration|accessor|tenant|subscription|path|url|host|type|duration|etag|crc32c|created|updated)$/i
const MESSAGE = /\b(?:error|not|no|denied|failed|warning|usage|please|exit|exited|output|running|completed)\b|:$/i
const CAPTURE = /\b(\w{1,60})="?\$\(([^()\n]{1,500})\)/g
const PROMPT = /^(?:\S{0,80}[$%]|[❯➜]) (.+)/
const PROMPTED =
  'aws gcloud az vault bao op pass gopass bw gh glab fly heroku kubectl oc k doppler security secret-tool terraform docker printenv echo cat sudo'
const LONGEST_COMMAND = 500

export function revealsSecrets(command: string): boolean {
  return printed(command) !== 'none'
}

/** The secrets that only the command which printed them gives away. */
export function outputSpans(command: string, output: string): Span[] {
  const share = printed(command)
  if (share === 'none') return []
  const spans = answerSpans(output, share === 'all')
  return /get secret/.test(command) ? spans.concat(manifestSpans(output)) : spans
}

/** The secrets in what a secret store answered. Where that is `alone` in the output, even a plain word is one. */
export function answerSpans(output: string, alone: boolean): Span[] {
  const spans: Span[] = []
  const field = (match: RegExpExecArray, value = ''): void => {
    if (!isPlaceholder(value)) spans.push(spanIn({ text: match[0], start: match.index, indent: 0 }, value))
  }
  for (const match of matchesOf(FIELD, output)) field(match, match[1])
  for (const match of matchesOf(ANY_FIELD, output)) if (isSecretField(match[1], match[2])) field(match, match[2])

  const lines = linesOf(output).filter(({ text }) => text)
  // Codex puts a few lines of its own first.
  const said = lines.slice(lines.findIndex(({ text }) => text === 'Output:') + 1)
  for (const line of said) {
    const [, name, value] = ROW.exec(line.text) ?? []
    const bare = line.text.replace(/^"(.*)"$/, '$1')
    const isAll = alone && said.length === 1 && !MESSAGE.test(bare) && !/^[{[(<]/.test(bare)
    const password = QUOTED_LOGIN.exec(line.text)?.[1]
    if (password) spans.push(spanIn(line, password))
    else if (isAll || (/^[^\s{[]\S*$/.test(bare) && !/^\w+=[^=]/.test(bare) && isOpaque(bare))) {
      if (bare.length >= 4 && !isPlaceholder(bare) && !isPath(bare)) spans.push(spanIn(line, bare))
    } else if (value && isSecretField(name, value)) spans.push(spanIn(line, value))
    else if (line.text.includes('\t') || (!value && CELLS.test(line.text)))
      for (const cell of line.text.split(CELLS))
        if (looksGenerated(cell) && isOpaque(cell)) spans.push(spanIn(line, cell))
  }
  return spans
}

/** The same in a piece of a terminal, where the command follows a prompt. */
export const PASTED_OUTPUTS: Rule = {
  hints: PROMPTED.split(' ').flatMap((program) => [...'$%❯➜'].map((prompt) => `${prompt} ${program} `)),
  spansIn: pastedOutputSpans,
}

function pastedOutputSpans(text: string): Span[] {
  const prompts = linesOf(text).flatMap((line) => {
    const command = PROMPT.exec(line.text)?.[1]
    return command ? { command, start: line.start, end: line.start + line.text.length } : []
  })
  return prompts.flatMap(({ command, end }, at) => {
    if (!revealsSecrets(command)) return []
    const [output = ''] = text.slice(end, prompts[at + 1]?.start).split(/\n\r?\n|\n```/, 1)
    return outputSpans(command, output).map((span) => ({ ...span, start: span.start + end, end: span.end + end }))
  })
}

/** How much of a command line's output is a secret store's answer. */
function printed(command: string): 'all' | 'some' | 'none' {
  if (!HINT.test(command)) return 'none'
  const speaking = withCapturesPrinted(command)
    .replace(/\\\n\s*/g, '')
    .split(/&&|\|\||[;\n]/)
    .map((statement) =>
      statement
        .trim()
        .slice(0, LONGEST_COMMAND)
        .replace(/ 2>\S+/g, ''),
    )
    .filter((statement) => !QUIET.test(statement.replace(/^(?:[A-Z_]+=[^\s(]* +)+/, '')))
  const revealing = speaking.filter((statement) => {
    const [first = '', ...rest] = statement.replace(WRAPPER, '').split(/\|(?! *[.@])/)
    const isSource = REVEALING.test(first.trim()) || (rest.length > 0 && PICKING.test(statement))
    return isSource && rest.every((stage) => FILTER.test(stage)) && !/ >/.test(statement)
  })
  return revealing.length === 0 ? 'none' : revealing.length === speaking.length ? 'all' : 'some'
}

/** `A=$(command); echo $A` as `command`. */
function withCapturesPrinted(line: string): string {
  const captured = new Map(matchesOf(CAPTURE, line).map(([, name, command]) => [name, command]))
  return captured.size === 0
    ? line
    : line.replace(/echo "?\$\{?(\w+)\}?"?/g, (echo, name: string) => captured.get(name) ?? echo)
}

function isSecretField(name = '', value = ''): boolean {
  return !PUBLIC.test(name) && isOpaque(value)
}

function isOpaque(value: string): boolean {
  if (value.length < 8 || isPlaceholder(value) || isPath(value)) return false
  if (/^(?:arn:|\w+:\/\/|\d{4}-\d\d-\d\d|secret\/|")|\.[a-z]{2,4}$/.test(value)) return false
  return looksGenerated(value) || mixesLettersAndDigits(value) || /^[\w+/]+=+$/.test(value)
}
