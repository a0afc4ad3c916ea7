import { basename } from 'node:path'

/** One program that a command line runs, without its flags, redirections and the filters that it is piped through. */
export interface ShellStep {
  program: string
  /** What follows the program at once, as `test` in `make test`. */
  verb: string | undefined
  words: string[]
}

const HEREDOC = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n.*?(?:\n\s*\1\b|$)/gs
const TOKEN = /\d*[<>]+&?\s*[^\s;&|]*|&>+\s*[^\s;&|]*|&&|\|\||[;|&\n]|(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s;&|<>()])+/g
const SEPARATOR = /^(&&|\|\||[;&\n])$/
const INNER_SHELL = /^\S*\b(?:ba|z)?sh -l?c (['"])(.*)\1$/s
const WRAPPER =
  /^(?:(?:\w+=\S*|sudo|time|env|exec|do|then|else|if|npx|bunx|timeout \S+|\S*python[\d.]* -m|(?:uv|poetry|pnpm|bundle) (?:run(?= [^-])|exec)) )+/
const SET_UP = /^(cd|pushd|popd|export|source|\.|set|sleep|echo|printf|true|for|done|fi|#.*|\w+=.*|)$/
const LOOKS =
  /^(ls|ll|tree|find|fd|[ef]?grep|rg|ag|cat|head|tail|less|wc|stat|file|du|df|which|type|command|whereis|test|\[\[?|diff|cmp|pwd|ps|pgrep|pkill|kill|lsof|sed|awk|jq|nl|readlink|realpath|printenv)$/
const GIT_LOOKS = /^(status|diff|log|show|grep|blame|ls-files|ls-remote|rev-parse|check-ignore|describe|remote|branch)$/
/** A message or a script in quotes, which is rewritten from one try to the next. */
const INLINE_TEXT = /^['"].*\s.*/s
const IS_PATH = /[./]/

/** The steps of a command line that do something. One that only looks around has none. */
export function workIn(command: string): ShellStep[] {
  const line = (INNER_SHELL.exec(command)?.[2] ?? command).replace(HEREDOC, '$2').replaceAll('\\\n', ' ')
  const pipelines: string[][] = [[]]
  for (const token of line.match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) pipelines.push([])
    else if (!/^[\d&]*[<>]/.test(token)) pipelines.at(-1)?.push(token.replace(INLINE_TEXT, '-').replace(/\s/g, '_'))
  }
  return pipelines.flatMap((tokens) => tokens.join(' ').split(' | ').flatMap(stepOf).slice(0, 1))
}

function stepOf(text: string): ShellStep | [] {
  const [path = '', ...all] = text.replace(WRAPPER, '').split(' ')
  const program = basename(path).replace(/(?<=^python)[\d.]+$/, '')
  const rest = all[0] === 'run' && /^(npm|yarn|bun)$/.test(program) ? all.slice(1) : all
  const words = rest.filter((word) => !word.startsWith('-')).map((word) => word.replace(/['"]/g, ''))
  const asks = rest.includes('--version') || rest.includes('--help')
  const looks = LOOKS.test(program) || (program === 'git' && words.slice(0, 2).some((word) => GIT_LOOKS.test(word)))
  if (asks || looks || SET_UP.test(program) || SET_UP.test(path)) return []
  return { program, verb: /^\w[\w:-]*$/.test(rest[0] ?? '') ? rest[0] : undefined, words }
}

/** Whether two steps do the same job, perhaps with other flags or on more or fewer of its files. */
export function isSameJob(a: ShellStep, b: ShellStep): boolean {
  const hasVerbOf = (one: ShellStep, other: ShellStep): boolean => !other.verb || one.words.includes(other.verb)
  const overlap = (paths: boolean): boolean => {
    const [ours = [], theirs = []] = [a, b].map(({ words }) => words.filter((word) => IS_PATH.test(word) === paths))
    const within = (one: string, other: string): boolean => one === other || (paths && one.includes(other))
    return (
      ours.length === 0 ||
      theirs.length === 0 ||
      ours.some((word) => theirs.some((other) => within(word, other) || within(other, word)))
    )
  }
  return a.program === b.program && hasVerbOf(a, b) && hasVerbOf(b, a) && overlap(true) && overlap(false)
}
