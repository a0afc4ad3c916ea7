/** JSON.stringify, schemas and redaction all recurse, and overflow the stack some thousands of levels down. */
export const MAX_DEPTH = 100
/** An empty object is three bytes of text and sixty of memory, so a limit on bytes alone does not protect the heap. */
export const MAX_VALUES = 2_000_000

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{')

/** Whether a JSON value can be walked by recursion. */
export function isShallow(value: unknown, depth = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return true
  return depth > 0 && Object.values(value).every((item) => isShallow(item, depth - 1))
}

/** Whether a text holds too many values to be parsed. Only one of megabytes is looked into. */
export function isCrowded(json: string, limit = MAX_VALUES): boolean {
  if (json.length <= limit) return false
  let values = 0
  let inString = false
  for (let index = 0; index < json.length && values <= limit; index++) {
    const code = json.charCodeAt(index)
    if (code === QUOTE) inString = !inString
    else if (inString) index += Number(code === BACKSLASH)
    else if (code === COMMA || code === BRACKET || code === BRACE) values++
  }
  return values > limit
}

/** The value in a text from outside, or nothing when it is not JSON or too crowded. */
export function jsonIn(text: string | undefined): unknown {
  if (!text || isCrowded(text)) return undefined
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
