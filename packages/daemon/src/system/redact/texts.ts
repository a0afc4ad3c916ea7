import { SHORTEST } from './occurrences.ts'

/** What redaction reads of a JSON value. */
export interface Texts {
  /** Each distinct string, or key that could hold a secret, with the keys that it is the value of. */
  keysByText: Map<string, string[]>
  /** The tool calls that succeeded and have their result in the value. */
  runs: { command: string; output: string }[]
}

/** A text may have more. */
export const KEYS_KEPT = 32

export function textsOf(root: unknown): Texts {
  const keysByText = new Map<string, string[]>()
  const commands = new Map<unknown, string>()
  const results: { callId: unknown; output: string }[] = []

  function visit(value: unknown, key?: string): void {
    if (typeof value === 'string') {
      const keys = keysByText.get(value)
      if (!keys) keysByText.set(value, key ? [key] : [])
      else if (key && keys.length < KEYS_KEPT && !keys.includes(key)) keys.push(key)
    } else if (Array.isArray(value)) {
      for (const item of value) visit(item, key)
    } else if (isObject(value)) {
      const { type, id, callId, output, isError } = value
      if (type === 'tool_call') commands.set(id, commandOf(value))
      if (type === 'tool_result' && typeof output === 'string' && !isError) results.push({ callId, output })
      for (const name in value) {
        if (name.length >= SHORTEST) visit(name)
        if (type !== 'image' || name !== 'data') visit(value[name], name)
      }
    }
  }
  visit(root)
  return { keysByText, runs: results.map(({ callId, output }) => ({ command: commands.get(callId) ?? '', output })) }
}

/** A tool call as a command line. Whatever it does to a file, it may show it. */
export function commandOf({ action }: { action?: unknown }): string {
  if (!isObject(action)) return ''
  if (typeof action.command === 'string') return action.command
  return typeof action.path === 'string' ? `${action.kind === 'read' ? 'cat' : 'touch'} ${action.path}` : ''
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null
}
