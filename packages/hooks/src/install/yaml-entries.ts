import type { Entries } from './entries.ts'
import { put, remove, valueAt } from './yaml-text.ts'

export const yamlEntries: Entries = {
  get: valueAt,
  set(text, key, fields) {
    if (valueAt(text, key) === undefined) return put(text, key, fields)
    return Object.entries(fields).reduce((rest, [name, value]) => put(rest, [...key, name], value), text)
  },
  remove(before, key, original) {
    const text = remove(before, key, original)
    return original === undefined && text.trim() === '' ? undefined : text
  },
}
