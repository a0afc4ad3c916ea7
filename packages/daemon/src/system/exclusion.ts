import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import picomatch from 'picomatch'
import { foldersAbove } from '../model/snapshot.ts'

/** The directories and patterns of `capture.exclude`, as config.toml and the disk have them at the moment of asking. */
export interface Exclusion {
  isEmpty(): boolean
  /** Whether any of these is an excluded directory, or lies below one. */
  covers(...directories: (string | null | undefined)[]): boolean
}

/** Says whether a directory, which ends in a separator, is excluded. */
type Rule = (directory: string) => boolean

export function createExclusion(entries: () => readonly string[], env: Environment): Exclusion {
  return {
    isEmpty: () => entries().length === 0,
    covers(...directories) {
      const rules = entries().flatMap((entry) => rulesOf(entry, env))
      if (rules.length === 0) return false
      return [...new Set(directories)]
        .flatMap((directory) => (directory && isAbsolute(directory) ? spellings(resolve(directory)) : []))
        .some((directory) => rules.some((excludes) => excludes(directory)))
    },
  }
}

/** A pattern counts as a plain path too, since a folder may be called `[old]`. */
function rulesOf(entry: string, env: Environment): Rule[] {
  const below = (path: string, excludes: Rule): Rule[] =>
    spellings(expandPath(path, env)).map(
      (root) => (directory) => directory.startsWith(root) && excludes(directory.slice(root.length)),
    )
  const parts = entry.normalize().split('/')
  const first = parts.findIndex((part) => /[*?[{]/.test(part))
  if (first < 0) return below(entry, () => true)

  // Brackets and braces are the pattern's, but parentheses and an opening `!` are only ever part of a name.
  const pattern = parts.slice(first).filter(Boolean).join('/').replace(/[()]/g, '\\$&')
  const matches = picomatch(pattern, { dot: true, nonegate: true, nocase: process.platform === 'darwin' })
  const orAbove: Rule = (relative) => foldersAbove(relative).some((folder) => matches(folder))
  return [...below(entry, () => true), ...below(`${parts.slice(0, first).join('/')}/`, orAbove)]
}

/** A directory as written and as it really is. Both end in a separator, so that only whole components match. */
function spellings(directory: string): string[] {
  return [directory, realPath(directory)].map((path) => join(path, sep).normalize())
}

/** A directory that is gone, or closed to us, is resolved as far as it can be. */
function realPath(path: string): string {
  try {
    // The native one also gives the true case on a file system that ignores it.
    return realpathSync.native(path)
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path))
  }
}
