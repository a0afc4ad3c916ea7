import { hash } from 'node:crypto'

export function hashOf(content: Uint8Array | string): string {
  return hash('sha256', content)
}

/** A short name for a JSON value. Saved cursors and keys hold these. */
export function digestOf(value: unknown): string {
  return hash('sha1', JSON.stringify(value), 'base64url').slice(0, 16)
}
