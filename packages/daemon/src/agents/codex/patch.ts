import { z } from 'zod'
import type { Action } from '../../model/message.ts'

/** How Codex's events, and so its screen, describe a patch: by path. */
export const FileChanges = z.record(
  z.string(),
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('add'), content: z.string() }),
    z.object({ type: z.literal('delete'), content: z.string() }),
    z.object({ type: z.literal('update'), unified_diff: z.string(), move_path: z.string().nullish() }),
  ]),
)
export type FileChanges = z.infer<typeof FileChanges>

interface Section {
  verb: string
  path: string
  movedTo?: string
  /** Lines that start with a space, a plus or a minus. */
  hunks: string[][]
}

/** A patch that only adds one file is a write, and one that only replaces one passage is an edit. */
export function patchAction(patch: string): Action {
  const sections = sectionsOf(patch)
  const [only] = sections
  if (only && sections.length === 1 && !only.movedTo && only.hunks.length <= 1) {
    const lines = only.hunks.flat()
    if (only.verb === 'Add') return { kind: 'write', path: only.path, content: contentOf(lines) }
    const before = without('+', lines).join('\n')
    if (before) return { kind: 'edit', path: only.path, before, after: without('-', lines).join('\n') }
  }
  return { kind: 'patch', paths: sections.flatMap(({ path, movedTo }) => (movedTo ? [path, movedTo] : path)), patch }
}

export function patchOfAction(action: Extract<Action, { kind: 'write' | 'edit' | 'patch' }>): string {
  if (action.kind === 'patch') return action.patch
  if (action.kind === 'write') return patchOfChanges({ [action.path]: { type: 'add', content: action.content } })
  const hunk = ['@@', ...marked('-', action.before), ...marked('+', action.after)].join('\n')
  return patchOfChanges({ [action.path]: { type: 'update', unified_diff: hunk } })
}

export function patchOfChanges(changes: FileChanges): string {
  const sections = Object.entries(changes).flatMap(([path, change]) => {
    if (change.type === 'delete') return `*** Delete File: ${path}`
    if (change.type === 'add') return [`*** Add File: ${path}`, ...marked('+', change.content.replace(/\n$/, ''))]
    const lines = change.unified_diff.split('\n').filter((line) => /^[-+ @]/.test(line))
    return [
      `*** Update File: ${path}`,
      ...(change.move_path ? [`*** Move to: ${change.move_path}`] : []),
      ...lines.map((line) => (line.startsWith('@@') ? '@@' : line)),
    ]
  })
  return ['*** Begin Patch', ...sections, '*** End Patch'].join('\n')
}

export function changesOfPatch(patch: string): FileChanges {
  return Object.fromEntries(
    sectionsOf(patch).map(({ verb, path, movedTo, hunks }): [string, FileChanges[string]] => {
      if (verb === 'Add') return [path, { type: 'add', content: contentOf(hunks.flat()) }]
      if (verb === 'Delete') return [path, { type: 'delete', content: '' }]
      return [path, { type: 'update', unified_diff: unifiedDiff(hunks), move_path: movedTo ?? null }]
    }),
  )
}

/** A patch has no line numbers, and Codex draws only a well-formed diff, so hunks are numbered as if adjacent. */
function unifiedDiff(hunks: string[][]): string {
  let diff = ''
  let oldLine = 1
  let newLine = 1
  for (const lines of hunks) {
    const oldCount = without('+', lines).length
    const newCount = without('-', lines).length
    diff += `@@ -${oldLine},${oldCount} +${newLine},${newCount} @@\n${lines.join('\n')}\n`
    oldLine += oldCount
    newLine += newCount
  }
  return diff
}

function sectionsOf(patch: string): Section[] {
  const sections: Section[] = []
  let hunk: string[] | undefined
  for (const line of patch.trim().split('\n')) {
    const section = sections.at(-1)
    if (line.startsWith('***') || line.startsWith('@@')) {
      const [, verb, path] = /^\*\*\* (Add|Update|Delete|Move) (?:File|to): (.+)/.exec(line) ?? []
      if (verb === 'Move' && section) section.movedTo = path
      else if (verb && path) sections.push({ verb, path, hunks: [] })
      hunk = undefined
    } else if (section) {
      if (!hunk) {
        hunk = []
        section.hunks.push(hunk)
      }
      hunk.push(line || ' ')
    }
  }
  return sections
}

function marked(mark: string, text: string): string[] {
  return text ? text.split('\n').map((line) => mark + line) : []
}

function without(mark: string, lines: string[]): string[] {
  return lines.filter((line) => !line.startsWith(mark)).map((line) => line.slice(1))
}

function contentOf(lines: string[]): string {
  return lines.map((line) => `${line.slice(1)}\n`).join('')
}
