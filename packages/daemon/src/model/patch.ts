import type { Action } from './message.ts'

/** One file's share of a patch in the `*** Begin Patch` format. */
export interface FilePatch {
  type: 'add' | 'update' | 'delete'
  path: string
  movedTo?: string
  /** Lines that start with a space, a plus or a minus. */
  hunks: string[][]
}

const TYPES: Record<string, FilePatch['type']> = { Add: 'add', Update: 'update', Delete: 'delete' }

export function parsePatch(patch: string): FilePatch[] {
  const files: FilePatch[] = []
  let hunk: string[] | undefined
  for (const line of patch.trim().split('\n')) {
    const file = files.at(-1)
    if (line.startsWith('***') || line.startsWith('@@')) {
      const [, verb = '', path] = /^\*\*\* (\w+) (?:File|to): (.+)/.exec(line) ?? []
      const type = TYPES[verb]
      if (verb === 'Move' && file) file.movedTo = path
      else if (type && path) files.push({ type, path, hunks: [] })
      hunk = undefined
    } else if (file) {
      if (!hunk) {
        hunk = []
        file.hunks.push(hunk)
      }
      hunk.push(line || ' ')
    }
  }
  return files
}

export function pathsOf(files: readonly FilePatch[]): string[] {
  return files.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path))
}

/** A hunk's lines as they were and as they become. */
export function sidesOf(hunk: readonly string[]): { before: string[]; after: string[] } {
  const without = (mark: string): string[] => hunk.filter((line) => !line.startsWith(mark)).map((line) => line.slice(1))
  return { before: without('+'), after: without('-') }
}

export function asFile(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('')
}

/** Text as the removed or added lines of a hunk. */
export function marked(mark: '-' | '+', text: string): string[] {
  return text ? text.split('\n').map((line) => mark + line) : []
}

/** A patch as writes and edits, for agents that have no patch tool. Nothing if it also deletes or moves a file. */
export function patchAsEdits(patch: string): Extract<Action, { kind: 'write' | 'edit' }>[] | undefined {
  const files = parsePatch(patch)
  if (files.length === 0 || files.some(({ type, movedTo }) => type === 'delete' || movedTo)) return undefined
  return files.flatMap(({ type, path, hunks }): Extract<Action, { kind: 'write' | 'edit' }>[] =>
    type === 'add'
      ? [{ kind: 'write', path, content: asFile(sidesOf(hunks.flat()).after) }]
      : hunks
          .map(sidesOf)
          .map(({ before, after }) => ({ kind: 'edit', path, before: before.join('\n'), after: after.join('\n') })),
  )
}
