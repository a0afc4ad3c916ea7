import { clean, safeJson } from '@handshake/core/printable'

export { clean, safeJson }

export function cleanLine(text: string): string {
  return clean(text).replace(/[\n\t\u2028\u2029]+/g, ' ')
}
