import { looksGenerated } from './shapes.ts'

/** `inventory`, `myApp2024`, `k8s`, `API`, `2`. */
const WORD = /^(?:(?:[A-Z]?[a-z]+(?:[A-Z][a-z]{2,})*|[A-Z]{1,12})?\d{0,8}|[A-Z]?[a-z]+\d{1,2}[a-z]+)$/
const PATH_START = /^(?:~?\/|\.{1,2}[/\\]|[A-Za-z]:[/\\])/
const NAMING_KEY = /(?:cwd|paths?|dir|directory|folder|files?|file_?name|branch|upstream|root|project|worktree)$/i
const IN_PATH = /[\p{L}\w.~@+/\\-]/u
const REACH = 120
const TAKES_A_NAME =
  /(?:\b(?:cd|pushd|ls|cat|mkdir|rmdir|rm|cp|mv|touch|checkout|switch|merge|rebase|origin|[Bb]ranch:?|directory|folder|modified:)(?: +-[\w-]+){0,3}| -C|HEAD ->|[├└]──|\d\d:\d\d) +["'`]?$/
/** `admin/hunter22` is a login. */
const ACCOUNT = /^(?:admin\w*|root|user\w*|test|demo|guest|sa|sys|system|[\w.+-]+@[\w.-]+)\/$/i

/** Whether a secret is made of words, as the name of a project, folder, file or branch is. */
export function couldBeName(secret: string): boolean {
  return (
    secret.length <= REACH &&
    /^[\w./-]+$/.test(secret) &&
    secret.split(/[-_./]/).every((word) => WORD.test(word) && !looksGenerated(word))
  )
}

/** Whether a secret was chosen by a person, and has only characters that are usual in a folder's name. */
export function couldBeFolder(secret: string, label: string): boolean {
  if (label !== 'password' && label !== 'secret') return false
  return couldBeName(secret) || (/^[\p{L}\d_. -]{1,120}$/u.test(secret) && !looksGenerated(secret))
}

export function isPath(value: string): boolean {
  const start = PATH_START.exec(value)?.[0]
  if (!start) return value.includes('/') && /\.[a-z]{2,5}$/.test(value) && couldBeName(value)
  return couldBeName(value.slice(start.length).replace(/[\\ ]/g, '/'))
}

/**
 * Whether the words at this place name a file, folder or branch. Where they surely do, they are no secret anywhere:
 * whoever reads the path has them.
 */
export function namesAt(text: string, start: number, end: number, keys: readonly string[]): 'surely' | 'maybe' | 'no' {
  if (keys.some((key) => NAMING_KEY.test(key))) return 'surely'
  let [from, to] = [start, end]
  while (start - from < REACH && IN_PATH.test(text.charAt(from - 1))) from--
  while (to - end < REACH && IN_PATH.test(text.charAt(to))) to++
  // What follows an @ is a host, and an escaped line break or quote is no part of a path.
  const before = text.slice(from, start).replace(/^.*\\[nrt]$/, '')
  const after = text.slice(end, to).replace(/@.*|\\[nrt]?$|^\\[nrt].*/, '')
  const word = before + text.slice(start, end) + after
  const lead = text.slice(Math.max(0, from - 40), from)
  if (PATH_START.test(word) && !word.startsWith('//')) return 'surely'
  if (ACCOUNT.test(before) || /^s\/.*\/g?$/.test(word)) return 'no'
  if (/[/\\]/.test(before + after) || /\.[A-Za-z]\w{0,9}\.?$/.test(after) || TAKES_A_NAME.test(lead)) return 'maybe'
  const isListed = /(?:^|\n)[*+? MAD]{0,4}$/.test(lead) && /^\r?\n?$/.test(text.charAt(to))
  return isListed && !/\d/.test(word) ? 'maybe' : 'no'
}
