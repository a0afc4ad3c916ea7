const TRIMMED = '[trimmed]'

type Json = Record<string, unknown>

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value)

/** Takes the vendor's prompts and tool schemas out of a record, and keeps its shape and its place in the chain. */
export function trimRecord(record: unknown): unknown {
  if (Array.isArray(record)) return record.map(trimRecord)
  if (!isObject(record)) return record
  if (isVendors(record)) return hollow(record)
  return mapValues(record, (value, key) => (/instructions$/.test(key) ? hollow(value) : trimRecord(value)))
}

function isVendors({ type, role }: Json): boolean {
  return (
    role === 'developer' ||
    /^(attachment|api-request.*|world_state|system\.message|model\..*|additional_tools)$/.test(String(type))
  )
}

/** Prose goes. Ids, names and times, which have no spaces, stay. */
function hollow(value: unknown, key = ''): unknown {
  if (typeof value === 'string') return /\s/.test(value) ? TRIMMED : value
  if (Array.isArray(value))
    return /tools|schemas|prompt|lines/i.test(key) ? [] : value.slice(0, 3).map((each) => hollow(each))
  return isObject(value) ? mapValues(value, hollow) : value
}

function mapValues(object: Json, change: (value: unknown, key: string) => unknown): Json {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]))
}
