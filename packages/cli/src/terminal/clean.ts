import { clean, safeJson } from '@handshake/core/printable'

export { clean, safeJson }

export function cleanLine(text: string): string {
  // Most text is plain, and a pattern that never runs is never compiled.
  if (/^[ -~]*$/.test(text)) return text
  return clean(text).replace(/[\n\t\u2028\u2029]+/g, ' ')
}
