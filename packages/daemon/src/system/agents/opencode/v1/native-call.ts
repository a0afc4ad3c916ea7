import { relative, resolve } from 'node:path'
import { formatPatch, structuredPatch } from 'diff'
import type { AnsweredCall } from '../../../../model/history.ts'
import { asFile, type FilePatch, parsePatch, sidesOf } from '../../../../model/patch.ts'
import type { Json } from '../json.ts'

/** Beyond this many changed lines a diff takes too long to be worth showing. */
const MAX_EDITS = 2000

/** A call to one of OpenCode's own tools. Its screen draws from `metadata`; the model gets only input and output. */
export interface NativeCall {
  tool: string
  input: Json
  title: string
  metadata: Json
}

export function nativeCall({ name, input, action, output, isError }: AnsweredCall, cwd: string): NativeCall {
  const onFile = (tool: string, filePath: string, rest: Json, metadata: Json): NativeCall => ({
    tool,
    input: { filePath, ...rest },
    title: relative(cwd, resolve(cwd, filePath)),
    metadata: isError ? {} : metadata,
  })

  switch (action?.kind) {
    case 'shell':
      return {
        tool: 'bash',
        input: { command: action.command, ...only(input, 'string', 'description', 'workdir') },
        title: action.command,
        metadata: { output, exit: Number(isError) },
      }
    case 'read':
      return onFile('read', action.path, only(input, 'number', 'offset', 'limit'), {})
    case 'write':
      return onFile('write', action.path, { content: action.content }, { diagnostics: {} })
    case 'edit': {
      const everywhere = input.replaceAll === true || input.replace_all === true
      const edit = { oldString: action.before, newString: action.after, ...(everywhere && { replaceAll: true }) }
      const diff = unifiedDiff(action.path, action.before, action.after)
      return onFile('edit', action.path, edit, { diagnostics: {}, diff })
    }
    case 'patch': {
      const files = isError ? [] : parsePatch(action.patch).map((file) => patchedFile(file, cwd))
      return { tool: 'apply_patch', input: { patchText: action.patch }, title: 'Patch', metadata: { files } }
    }
    case 'todos': {
      const todos = action.items.map(({ text, status }) => ({ content: text, status, priority: 'medium' }))
      return { tool: 'todowrite', input: { todos }, title: 'Todos', metadata: isError ? {} : { todos } }
    }
    case 'subagent': {
      const task = { description: 'Subagent', ...only(input, 'string', 'description'), prompt: action.task }
      return { tool: 'task', input: { ...task, subagent_type: 'general' }, title: task.description, metadata: {} }
    }
    default:
      return { tool: name, input, title: name, metadata: action ? { handshakeAction: action } : {} }
  }
}

/** The options that other agents name as OpenCode does. */
function only(input: Json, type: 'string' | 'number', ...names: string[]): Json {
  return Object.fromEntries(names.filter((name) => typeof input[name] === type).map((name) => [name, input[name]]))
}

function patchedFile({ type, path, movedTo, hunks }: FilePatch, cwd: string): Json {
  const sides = sidesOf(hunks.flat())
  const [before, after] = [asFile(sides.before), asFile(sides.after)]
  const patch = unifiedDiff(path, before, after) ?? ''
  return {
    type: movedTo ? 'move' : type,
    filePath: resolve(cwd, path),
    relativePath: relative(cwd, resolve(cwd, movedTo ?? path)),
    movePath: movedTo && resolve(cwd, movedTo),
    patch,
    ...countsOf(patch),
  }
}

export function countsOf(diff: string): { additions: number; deletions: number } {
  return { additions: diff.match(/^\+(?!\+\+ )/gm)?.length ?? 0, deletions: diff.match(/^-(?!-- )/gm)?.length ?? 0 }
}

/** Only the changed passage is known, so its lines are numbered from 1. */
function unifiedDiff(path: string, before: string, after: string): string | undefined {
  const asLines = (text: string): string => (text === '' || text.endsWith('\n') ? text : `${text}\n`)
  const patch = structuredPatch(path, path, asLines(before), asLines(after), '', '', { maxEditLength: MAX_EDITS })
  return patch && formatPatch(patch)
}
