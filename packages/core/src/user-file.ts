// Files that belong to the user, who may keep them in a dotfiles repository behind a symlink.
import { isUtf8 } from 'node:buffer'
import * as fs from 'node:fs'
import { dirname, resolve } from 'node:path'
import { codeOf, unlessMissing } from './errors.ts'
import { writeAtomically } from './files.ts'

/** Keeps a byte order mark, and refuses what could not be written back byte for byte. */
export function readText(path: string): string | undefined {
  const bytes = unlessMissing(() => fs.readFileSync(path))
  if (bytes && !isUtf8(bytes)) throw new SyntaxError('it is not UTF-8 text')
  return bytes?.toString()
}

/** A file's text, for choosing where an addition goes. Empty when it cannot be read. */
export function glance(path: string): string {
  return unlessUnreadable(() => fs.readFileSync(path, 'utf8')) ?? ''
}

/** What Handshake cannot read, the agent cannot either. A plan reports it if the file has to be edited. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (codeOf(error) === undefined) throw error
    return undefined
  }
}

export function writeText(path: string, text: string): void {
  const target = followLinks(path)
  const mode = (unlessMissing(() => fs.statSync(target).mode) ?? 0o600) & 0o777
  writeAtomically(target, text, mode)
  // The umask may have narrowed it.
  fs.chmodSync(target, mode)
}

export function deleteFile(path: string): void {
  fs.rmSync(followLinks(path), { force: true })
}

export function assertWritable(path: string): void {
  const target = followLinks(path)
  unlessMissing(() => fs.accessSync(target, fs.constants.W_OK))
  fs.accessSync(dirname(missingFolders(dirname(target)).at(-1) ?? target), fs.constants.W_OK)
}

/** The folders that making this one would create, deepest first. */
export function missingFolders(folder: string): string[] {
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(dirname(folder))]
}

export function deleteIfEmpty(folder: string): void {
  try {
    unlessMissing(() => fs.rmdirSync(folder))
  } catch (error) {
    if (codeOf(error) !== 'ENOTEMPTY') throw error
  }
}

/** Unlike realpath, also follows a link whose target does not exist yet. */
export function followLinks(path: string): string {
  const real = unlessMissing(() => fs.realpathSync(path))
  if (real) return real
  const link = unlessMissing(() => fs.readlinkSync(path))
  return link ? followLinks(resolve(fs.realpathSync(dirname(path)), link)) : path
}
