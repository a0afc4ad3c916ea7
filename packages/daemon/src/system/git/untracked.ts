import type { UnlistedFolder } from '../../model/snapshot.ts'

/** A folder that would need more exceptions than this, as `node_modules` does, is left out as a whole. */
const MAX_EXCEPTIONS = 10

interface Folder {
  path: string
  /** How many files are directly in it, and the first of them. */
  count: number
  files: string[]
  children: Folder[]
}

export interface Selection {
  named: string[]
  unlisted: UnlistedFolder[]
}

interface Part extends Selection {
  folder: string
  total: number
}

/**
 * Chooses at most `limit` untracked files to name. The fullest folders are only counted, so that a forgotten
 * `node_modules` does not crowd out the new source file beside it.
 */
export function untrackedFiles(limit: number): { add(path: string): void; select(): Selection } {
  const root: Folder = { path: '', count: 0, files: [], children: [] }
  const folders = new Map([['', root]])

  function parentOf(path: string): Folder {
    const parent = path.slice(0, path.lastIndexOf('/', path.length - 2) + 1)
    const known = folders.get(parent)
    if (known) return known
    const folder = { path: parent, count: 0, files: [], children: [] }
    folders.set(parent, folder)
    parentOf(parent).children.push(folder)
    return folder
  }

  return {
    add(path: string): void {
      const folder = parentOf(path)
      if (++folder.count <= limit) folder.files.push(path)
    },
    select: () => trim(root, limit),
  }
}

function trim({ path, count, files, children }: Folder, limit: number): Part {
  const own = { folder: path, total: count, named: files, unlisted: [] }
  const parts = [count > limit ? counted(own) : own, ...children.map((child) => trim(child, limit))]
  let room = limit
  const fitted = parts
    .sort((a, b) => a.named.length - b.named.length)
    .map((part) => {
      if (part.named.length > room) return counted(part)
      room -= part.named.length
      return part
    })
  const whole = {
    folder: path,
    total: parts.reduce((sum, { total }) => sum + total, 0),
    named: fitted.flatMap(({ named }) => named),
    unlisted: fitted.flatMap(({ unlisted }) => unlisted),
  }
  if (whole.unlisted.length <= MAX_EXCEPTIONS) return whole
  return path === ''
    ? { ...whole, unlisted: [{ folder: '', files: whole.total - whole.named.length }] }
    : counted(whole)
}

function counted({ folder, total }: Part): Part {
  return { folder, total, named: [], unlisted: [{ folder, files: total }] }
}
