import { basename, join, resolve } from 'node:path'
import { type Environment, expandTilde, userHome } from '@handshake/core/environment'

/** Loops within loops multiply their paths. */
const MAX_PATHS = 500
const HEREDOC = /<<-?\s*['"]?(\w+)['"]?([^\n]*)\n(.*?)(?:\n\s*\1\b|$)/gs
const TOKEN = /[\d&]?[<>]+&?|&&|\|\||[;|&\n()]|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s;&|<>()])+/gs
const SEPARATOR = /^(&&|\|\||[;|&\n()])$/
const QUOTING = /"((?:\\.|[^"\\])*)"|'([^']*)'|\\(.)/gs
const QUOTED_PATH = /(['"])[^\s'"]*\/[^\s'"]*\1/g
const VARIABLE = /\$\{?(\w+)\}?/
const WRAPPER = /^(sudo|time|env|exec|command|nohup|xargs|do|then|else|elif|if|while|[{!]|-.*)$/
const DIRECTORY_FLAG = /^(-C|--prefix|--cwd|--dir|--directory)$/
const READS =
  /^(ls|ll|tree|find|fd|[ef]?grep|rg|ag|cat|bat|head|tail|less|more|wc|stat|file|du|df|which|type|test|\[\[?|diff|cmp|pwd|ps|sed|awk|jq|yq|nl|sort|uniq|cut|tr|readlink|realpath|basename|dirname|echo|printf|export|set|sleep|read|true|false|done|fi|\}|#.*|)$/
const EDITS_IN_PLACE = /^(sed|yq) (.* )?(-[a-zA-Z]*i|--in-place)|^find .* -(delete|exec (?![ef]?grep|cat|ls|wc|head))/s
const WRITES = /^(rm|rmdir|mv|cp|ln|touch|mkdir|tee|chmod|truncate|sed|perl)$/
const GIT_READS =
  /^(status|diff|log|show|grep|blame|shortlog|reflog|ls-\w+|rev-\w+|cat-file|check-ignore|describe|remote|branch|tag|config|fetch|)$/

export interface Writes {
  /** What it writes, and `*` in each directory where it runs a program that may write anything. */
  targets: string[]
  /** What it gives to such a program, which may as well only read it. */
  mentioned: string[]
  /** Where it leaves the shell. */
  end: string
}

/** The absolute paths that a command line may change, as far as its text tells. Nothing is run, and no glob expanded. */
export function writesOf(command: string, start: string, env: Environment): Writes {
  const targets: string[] = []
  const mentioned: string[] = []
  const variables = new Map([['HOME', [userHome(env)]]])
  const outer: string[][] = []
  // Several, in the body of a loop.
  let here = [start]

  function pathsOf(words: readonly string[], from = here): string[] {
    const expanded = words.flatMap((word) => {
      const [variable, name = ''] = VARIABLE.exec(word) ?? []
      return variable ? (variables.get(name) ?? []).map((value) => word.replace(variable, () => value)) : word
    })
    const paths = from.flatMap((directory) => expanded.map((word) => resolve(directory, expandTilde(word, env))))
    return [...new Set(paths)].slice(0, MAX_PATHS)
  }

  function run([name = '', ...words]: string[]): void {
    const program = basename(name)
    const operands = words.filter((word) => !word.startsWith('-'))
    const [, variable, value = ''] = /^(\w+)=(.*)$/s.exec(name) ?? []
    if (variable) variables.set(variable, [value])
    if (variable || WRAPPER.test(name)) run(words)
    else if (program === 'for') variables.set(words[0] ?? '', words.slice(2))
    else if (program === 'popd') here = outer.pop() ?? here
    else if (program === 'cd' || program === 'pushd') {
      if (program === 'pushd') outer.push(here)
      here = words[0] === '-' ? [start] : pathsOf([operands[0] ?? '~'])
    } else if (/^(ba|z)?sh$/.test(program) && /^-l?c$/.test(words[0] ?? '')) {
      const before = here
      runLine(words[1] ?? '')
      here = before
    } else if (!READS.test(program) || EDITS_IN_PLACE.test([program, ...words].join(' '))) {
      if (WRITES.test(program)) targets.push(...pathsOf(program === 'cp' ? operands.slice(-1) : operands))
      else runUnknown(program, words)
    }
  }

  function runUnknown(program: string, given: string[]): void {
    const words = given.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word)
    const flag = words.findIndex((word) => DIRECTORY_FLAG.test(word))
    const from = flag < 0 ? here : pathsOf(words.splice(flag, 2).slice(1))
    const operands = words.filter((word, at) => !word.startsWith('-') && (program !== 'git' || words[at - 1] !== '-c'))
    if (program === 'git' && GIT_READS.test(operands[0] ?? '')) return
    targets.push(...from.map((directory) => join(directory, '*')))
    if (program === 'git' && !/^(init|clone)$/.test(operands[0] ?? '')) return
    const inScripts = operands.flatMap((word) => word.match(QUOTED_PATH)?.map(unquote) ?? word)
    mentioned.push(...pathsOf(inScripts, from))
  }

  function runLine(line: string): void {
    const flat = line
      .replace(HEREDOC, (_, _end, rest: string, body: string) => `${body.match(QUOTED_PATH)?.join(' ') ?? ''} ${rest}`)
      .replaceAll('\\\n', ' ')
    let words: string[] = []
    let previous = ''
    for (const token of [...(flat.match(TOKEN) ?? []), '\n']) {
      if (SEPARATOR.test(token)) {
        run(words)
        words = []
        if (token === '(') outer.push(here)
        if (token === ')') here = outer.pop() ?? here
      } else if (/^[\d&]?>+$/.test(previous)) targets.push(...pathsOf([unquote(token)]))
      else if (![previous, token].some((each) => /^[\d&]?[<>]/.test(each))) words.push(unquote(token))
      previous = token
    }
  }

  runLine(command)
  return { targets, mentioned, end: here.at(-1) ?? start }
}

function unquote(word: string): string {
  return word.replace(QUOTING, (_, double?: string, single?: string, escaped?: string) =>
    double === undefined ? (single ?? escaped ?? '') : double.replace(/\\(["\\])/g, '$1'),
  )
}
