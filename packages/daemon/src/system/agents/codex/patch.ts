import { z } from 'zod'
import type { Action } from '../../../model/message.ts'
import { asFile, marked, parsePatch, pathsOf, sidesOf } from '../../../model/patch.ts'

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

/** A patch that only adds one file is a write, and one that only replaces one passage is an edit. */
export function patchAction(patch: string): Action {
  const files = parsePatch(patch)
  const [only] = files
  if (only && files.length === 1 && !only.movedTo && only.hunks.length <= 1) {
    const sides = sidesOf(only.hunks.flat())
    if (only.type === 'add') return { kind: 'write', path: only.path, content: asFile(sides.after) }
    const before = sides.before.join('\n')
    if (before) return { kind: 'edit', path: only.path, before, after: sides.after.join('\n') }
  }
  return { kind: 'patch', paths: pathsOf(files), patch }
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
    parsePatch(patch).map(({ type, path, movedTo, hunks }): [string, FileChanges[string]] => {
      if (type === 'add') return [path, { type: 'add', content: asFile(sidesOf(hunks.flat()).after) }]
      if (type === 'delete') return [path, { type: 'delete', content: '' }]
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
    const oldCount = sidesOf(lines).before.length
    const newCount = sidesOf(lines).after.length
    diff += `@@ -${oldLine},${oldCount} +${newLine},${newCount} @@\n${lines.join('\n')}\n`
    oldLine += oldCount
    newLine += newCount
  }
  return diff
}
