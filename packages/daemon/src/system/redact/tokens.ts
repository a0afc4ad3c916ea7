import { lowBytesOf } from './low-bytes.ts'
import { matchesOf } from './matches.ts'
import { ANY_OPENING, secretlintTokens } from './secretlint.ts'
import { isPlaceholder, looksGenerated } from './shapes.ts'

/** Formats that secretlint lacks, or knows at one exact length only. */
const FORMATS: Record<string, RegExp> = {
  'anthropic-token': /\bsk-ant-[a-z]{2,8}\d\d-[\w-]{16,}/g,
  'openai-token': /\bsk-(?:proj|svcacct|admin)-[\w-]{16,}/g,
  'api-key': /\b(?:sk-(?:or-v1-)?|xai-|pplx-|r8_|tvly-)[A-Za-z\d]{28,}/g,
  'github-token': /\b(?:gh[pousr]_[A-Za-z\d]{20,}|github_pat_\w{22,})/g,
  'aws-access-key': /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  'google-token': /\b(?:AIza[\w-]{35}|GOCSPX-[\w-]{28}|ya29\.[\w.-]{30,})/g,
  'stripe-token': /\b(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z\d]{16,}/g,
  'sendgrid-token': /\bSG\.[\w-]{22}\.[\w-]{43}/g,
  'pypi-token': /\bpypi-AgE[\w-]{50,}/g,
  'digitalocean-token': /\bdo[opr]_v1_[\da-f]{64}/g,
  'supabase-token': /\b(?:sbp_[\da-f]{40}|sb_secret_[\w-]{20,})/g,
  'tailscale-token': /\btskey-[a-z]{3,8}-[A-Za-z\d-]{20,}/g,
  'atlassian-token': /\bATATT3[\w=-]{100,}/g,
  'doppler-token': /\bdp\.(?:pt|st|ct|sa|scim|audit)\.[\w.-]{40,}/g,
  'vault-token': /\bhv[sbr]\.[\w-]{24,}/g,
  'heroku-token': /\bHRKU-[\w-]{30,}/g,
  'age-key': /\bAGE-SECRET-KEY-1[A-Z\d]{58}/g,
  jwt: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{4,}\.[\w-]{8,}/g,
}

// An escape, a colour code or a percent code ends in a letter or digit that is no part of the word after it.
const LONG_WORD = /\\[nrt]|\[[\d;]{1,12}m|%[\dA-F]{2}|([\w.+/=-]{20,})/g
const LONG = 20
/** By character code, what a match of LONG_WORD may be made of. */
const IN_RUN = Uint8Array.from({ length: 256 }, (_, code) => Number(/[\w.+/=%\\[;-]/.test(String.fromCharCode(code))))
const WEBHOOK = /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{30,})/g
/** What a run with a token in it matches. A word may start inside a run, so what precedes a format does not count. */
const ANY_TOKEN = new RegExp(
  [ANY_OPENING, WEBHOOK, ...Object.values(FORMATS)]
    .map(({ source }) => source.replace(/^\\b|^\(\?<![^)]*\)/, ''))
    .join('|'),
)

/** Secrets known by their own shape, wherever they stand. All rules run once, over the long words alone. */
export function tokensIn(texts: Iterable<string>): Map<string, string> {
  const runs: string[] = []
  for (const text of texts) if (text.length >= LONG) addLongRuns(runs, text)
  if (!runs.some((run) => /[A-Z\d]/.test(run) && ANY_TOKEN.test(run))) return new Map()

  const words = new Set<string>()
  for (const run of runs)
    for (const [, word] of matchesOf(LONG_WORD, run)) if (word && /[A-Z\d]/.test(word)) words.add(word)
  const content = [...words].join('\n')
  const tokens = new Map(secretlintTokens(content))
  for (const [label, format] of Object.entries(FORMATS)) {
    for (const [token] of matchesOf(format, content)) tokens.set(token, label)
  }
  for (const [, path] of matchesOf(WEBHOOK, content)) if (path) tokens.set(path, 'webhook')
  return new Map([...tokens].filter(([token]) => !isPlaceholder(token) || isMostlyGenerated(token)))
}

function isMostlyGenerated(token: string): boolean {
  return looksGenerated(token) && !/EXAMPLE|x{8}|X{8}/.test(token)
}

/** Reads backwards from where a run would have to reach, and so skips most characters, which no pattern does. */
function addLongRuns(runs: string[], text: string): void {
  const bytes = lowBytesOf(text)
  const isInRun = (at: number): boolean => IN_RUN[bytes[at] ?? 0] === 1
  for (let start = 0; start + LONG <= text.length; ) {
    let at = start + LONG - 1
    while (at >= start && isInRun(at)) at--
    if (at < start) {
      at = start + LONG
      while (at < text.length && isInRun(at)) at++
      runs.push(text.slice(start, at))
    }
    start = at + 1
  }
}
