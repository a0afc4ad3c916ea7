import { realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'

/** The directories of `capture.exclude`, as config.toml and the disk have them at the moment of asking. */
export interface Exclusion {
  isEmpty(): boolean
  /** Whether any of these is an excluded directory, or lies below one. */
  covers(...directories: (string | null | undefined)[]): boolean
}

export function createExclusion(entries: () => readonly string[], env: Environment): Exclusion {
  return {
    isEmpty: () => entries().length === 0,
    covers(...directories) {
      const roots = entries().flatMap((entry) => spellings(expandPath(entry, env)))
      if (roots.length === 0) return false
      return [...new Set(directories)]
        .flatMap((directory) => (directory && isAbsolute(directory) ? spellings(resolve(directory)) : []))
        .some((directory) => roots.some((root) => directory.startsWith(root)))
    },
  }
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
