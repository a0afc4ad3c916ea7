import { isObject } from '@handshake/core/files'
import type { Action } from '../../model/message.ts'
import { head } from '../../model/text.ts'

const MAX_NAME = 64
const MAX_KEY = 256
const MAX_DEPTH = 32

export function asToolName(name: string): string {
  const plain = name.replace(/[^A-Za-z0-9_-]/g, '_')
  return (/^[A-Za-z_]/.test(plain) ? plain : `tool_${plain}`).slice(0, MAX_NAME)
}

/** An abridged call has only its action, which then stands in for its input. */
export function asToolInput(input: unknown, action: Action | undefined): Record<string, unknown> {
  if (action && isObject(input) && Object.keys(input).length === 0) {
    const { kind: _, ...fields } = action
    return fields
  }
  const value = withSafeKeys(input, 0)
  return isObject(value) ? value : value === undefined || value === null ? {} : { input: value }
}

function withSafeKeys(value: unknown, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (depth === MAX_DEPTH) return '…'
  if (Array.isArray(value)) return value.map((item) => withSafeKeys(item, depth + 1))
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [head(key, MAX_KEY).toWellFormed(), withSafeKeys(item, depth + 1)]),
  )
}

/** Some JSON with every string value changed, sharing what is not. The key that holds a string is passed along with it. */
export function mapStrings<T>(value: T, change: (text: string, key: string) => string): T
export function mapStrings(value: unknown, change: (text: string, key: string) => string): unknown {
  function visit(item: unknown, key: string): unknown {
    if (typeof item === 'string') return change(item, key)
    if (Array.isArray(item)) return item.map((each) => visit(each, key))
    if (!isObject(item)) return item
    let result = item
    for (const name in item) {
      const changed = visit(item[name], name)
      if (changed === item[name]) continue
      if (result === item) result = { ...item }
      result[name] = changed
    }
    return result
  }
  return visit(value, '')
}
