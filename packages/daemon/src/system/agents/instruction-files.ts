// What the agents' ways of finding instruction files have in common.
import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { type Environment, expandTilde } from '@handshake/core/environment'
import { unlessUnreadable } from '@handshake/core/user-file'
import { worktreeRoot } from '../git/project.ts'
import { hasSecretName } from '../redact/secret-names.ts'
import { entriesOf } from './native-files.ts'

const MAX_BYTES = 256 * 1024
const MAX_FILES = 200
const MAX_FOLDERS = 2000
const MAX_IMPORT_DEPTH = 5

/** Where programs keep their keys in a home folder, under names that do not say so. */
const KEY_STORE =
  /\/(?:\.(?:ssh|aws|gnupg|kube)\/|(?:\.claude|auth|oauth_creds|\.docker\/config)\.json$|gh\/hosts\.yml$)/
const CODE_OR_COMMENT = /^ {0,3}(`{3,}|~{3,})[\s\S]*?^ {0,3}\1|`[^`\n]+`|<!--[\s\S]*?-->/gm
const IMPORT = /(?<=^|\s)@((?:\\ |\S)+)/g
/** Such a rule is loaded only once a file that it covers is read, and the transcript then has it. */
const FOR_SOME_PATHS = /^---\r?\n(?:(?!---).*\r?\n)*?paths:/

export interface InstructionFile {
  path: string
  realPath: string
  text: string
  /** It says nothing itself, and only names files that are listed too. */
  onlyImports?: boolean
}

export function isSecretFile(path: string): boolean {
  return hasSecretName(path) || KEY_STORE.test(path)
}

/** The start of a text file. Nothing for one that is missing, blank, binary, no regular file, or a place for secrets. */
export function instructionFile(path: string): InstructionFile | undefined {
  if (path.includes('\0')) return undefined
  return unlessUnreadable(() => {
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    const realPath = realpathSync(path)
    if (isSecretFile(path) || isSecretFile(realPath)) return undefined
    const bytes = Buffer.alloc(Math.min(stats.size, MAX_BYTES))
    const descriptor = openSync(realPath, 'r')
    try {
      readSync(descriptor, bytes)
    } finally {
      closeSync(descriptor)
    }
    const text = bytes.toString().trim()
    if (!text || bytes.includes(0)) return undefined
    return { path, realPath, text: stats.size > MAX_BYTES ? `${text}\n[… the file goes on …]` : text }
  })
}

export function filesAt(paths: readonly string[]): InstructionFile[] {
  return paths.flatMap((path) => instructionFile(path) ?? [])
}

export function filesIn(folders: readonly string[], names: readonly string[]): InstructionFile[] {
  return filesAt(folders.flatMap((folder) => names.map((name) => join(folder, name))))
}

/** In each folder, the first of some names that is there. */
export function firstInEach(folders: readonly string[], names: readonly string[]): InstructionFile[] {
  return folders.flatMap((folder) => filesIn([folder], names).slice(0, 1))
}

/** The folders from `top` down to `cwd`, or from the root if `top` is not above it. */
export function foldersDownTo(cwd: string, top?: string): string[] {
  return cwd === top || dirname(cwd) === cwd ? [cwd] : [...foldersDownTo(dirname(cwd), top), cwd]
}

export function rootOf(cwd: string): string {
  return worktreeRoot(cwd) ?? cwd
}

export function isInside(path: string, folder: string): boolean {
  return relative(folder, path).split(sep)[0] !== '..'
}

/** The wanted paths under a folder, nearest first. The walk is bounded, since links may form a cycle. */
export function pathsUnder(top: string, isWanted: (path: string) => boolean): string[] {
  const folders = [top]
  const found: string[] = []
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const path = join(folder, entry.name)
      if (!entry.isDirectory() && isWanted(path)) found.push(path)
      else if (!entry.isFile() && !['.git', 'node_modules'].includes(entry.name) && folders.length < MAX_FOLDERS)
        folders.push(path)
    }
  }
  return found.slice(0, MAX_FILES)
}

/** Some files, each followed by those that it names with `@`. Given `within`, no import leads out of that folder. */
export function withImports(files: readonly InstructionFile[], env: Environment, within?: string): InstructionFile[] {
  const bound = within && (unlessUnreadable(() => realpathSync(within)) ?? within)
  const found = new Map<string, InstructionFile>()

  function add(file: InstructionFile, depth: number): void {
    if (found.has(file.realPath)) return
    found.set(file.realPath, file)
    if (depth === MAX_IMPORT_DEPTH) return
    let rest = file.text
    for (const [mention, name = ''] of file.text.replace(CODE_OR_COMMENT, ' ').matchAll(IMPORT)) {
      if (found.size >= MAX_FILES) return
      const path = expandTilde(name.replace(/#.*/, '').replaceAll('\\ ', ' '), env)
      const imported = instructionFile(resolve(dirname(file.realPath), path))
      if (!imported || (bound && !isInside(imported.realPath, bound))) continue
      rest = rest.replace(mention, '')
      add(imported, depth + 1)
    }
    const saysNothing = !/[\p{L}\p{N}]/u.test(rest.replace(/^# *\S+\.md$/gim, ''))
    if (saysNothing) found.set(file.realPath, { ...file, onlyImports: true })
  }

  for (const file of files) add(file, 0)
  return [...found.values()]
}

export function rulesIn(folder: string): InstructionFile[] {
  const rules = filesAt(pathsUnder(join(folder, 'rules'), (path) => path.endsWith('.md')))
  return rules.filter(({ text }) => !FOR_SOME_PATHS.test(text))
}
