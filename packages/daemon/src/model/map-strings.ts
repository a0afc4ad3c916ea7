type Change = (text: string, key?: string) => string

/** Copies a JSON value with its text changed. An image's bytes are not text. */
export function mapKeysAndStrings<T>(value: T, change: Change, key?: string): T
export function mapKeysAndStrings(value: unknown, change: Change, key?: string): unknown {
  if (typeof value === 'string') return change(value, key)
  if (Array.isArray(value)) return value.map((item) => mapKeysAndStrings(item, change, key))
  if (typeof value !== 'object' || value === null) return value
  const isImage = 'type' in value && value.type === 'image'
  const copy: Record<string, unknown> = {}
  for (const [name, item] of Object.entries(value)) {
    const changed = isImage && name === 'data' ? item : mapKeysAndStrings(item, change, name)
    // Assigning to this name would set the prototype.
    if (name === '__proto__') Object.defineProperty(copy, name, { value: changed, enumerable: true, writable: true })
    else copy[change(name)] = changed
  }
  return copy
}
