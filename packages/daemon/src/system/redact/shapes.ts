const PLACEHOLDER =
  /^(?:\$[A-Z_]+\d?$|\$[a-z_]+$|\$\d$|\$[({]|%[\w(]+[%)]s?$|%s$|<.*>$|\{.*\}$|\[.*\]$|__\w+__$)|\$\{|\{\{|\[REDACTED|\*{3}|x{5}|X{5}|\.{3}|…|•/
const STAND_IN =
  /(?:^|[^a-z])(?:your|example|placeholder|change[_-]?(?:me|this)|replace[_-]?me|dummy|fake|redacted|todo|here)(?![a-z\d])|EXAMPLE(?:KEY)?$/i
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|empty|yes|string|number|boolean|required|optional|(?:my|new|old|the|some)?[_-]?(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api[_-]?)?key)|(.)\1*)$/i

/** Whether a value only stands where a secret would: `$TOKEN`, `<password>`, `your-key-here`. */
export function isPlaceholder(value: string): boolean {
  return PLACEHOLDER.test(value) || STAND_IN.test(value) || KEYWORD.test(value)
}

/** Generated text keeps changing between digits, capitals and small letters, where words and names run on. */
export function looksGenerated(value: string): boolean {
  if (value.length < 12) return false
  if (/^[\da-f-]+$/i.test(value)) return /\d/.test(value) && /[a-f]/i.test(value)
  const sample = value.slice(0, 200)
  const runs = sample.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? []
  return runs.length >= 5 && runs.join('').length / runs.length < 3.4
}

export function mixesLettersAndDigits(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value)
}
