import { isObject } from '@handshake/core/files'
import type { Action, Part } from './message.ts'
import { shorten } from './text.ts'

const MAX_DEPTH = 4
const MAX_ITEMS = 30

/**
 * A part as message rows keep it: what people said nearly whole, tool activity cut to its start and end, images without
 * their bytes. A part that needs no cutting is returned as it is, so `===` tells whether anything was lost.
 */
export function abridge(part: Part): Part {
  switch (part.type) {
    case 'text':
    case 'summary':
    case 'notice':
      return withField(part, 'text', shorten(part.text, 24_000, 8_000))
    case 'reasoning':
      return withField(part, 'text', shorten(part.text, 200, 0))
    case 'image':
      return withField(part, 'data', '')
    case 'tool_call':
      return part.action
        ? { ...part, input: {}, action: abridgeAction(part.action) }
        : withField(part, 'input', abridgeValue(part.input, 0))
    case 'tool_result': {
      // Failures are what people search for and what the next agent needs, and they explain themselves at the end.
      const output = part.isError ? shorten(part.output, 400, 1200) : shorten(part.output, 120, 160)
      if (part.images?.length) return { ...part, output, images: part.images.map((image) => ({ ...image, data: '' })) }
      return withField(part, 'output', output)
    }
  }
}

function abridgeAction(action: Action): Action {
  switch (action.kind) {
    case 'shell':
      return { ...action, command: shorten(action.command, 1500, 500) }
    case 'write':
      return { ...action, content: preview(action.content) }
    case 'edit':
      return { ...action, before: preview(action.before), after: preview(action.after) }
    case 'patch':
      return { ...action, patch: preview(action.patch) }
    case 'subagent':
      return { ...action, task: shorten(action.task, 1500, 500) }
    default:
      return action
  }
}

function preview(text: string): string {
  return shorten(text, 140, 60)
}

function abridgeValue(value: unknown, depth: number): unknown {
  if (typeof value === 'string') return shorten(value, 300, 100)
  if (typeof value !== 'object' || value === null) return value
  if (depth === MAX_DEPTH) return '…'
  const entries = Object.entries(value)
  const kept = entries.slice(0, MAX_ITEMS).map(([key, item]) => [key, abridgeValue(item, depth + 1)] as const)
  if (kept.length === entries.length && kept.every(([, item], index) => item === entries[index]?.[1])) return value
  return isObject(value) ? Object.fromEntries(kept) : kept.map(([, item]) => item)
}

function withField<T extends Part, Key extends keyof T>(part: T, key: Key, value: T[Key]): T {
  if (part[key] === value) return part
  const changed = { ...part }
  changed[key] = value
  return changed
}
