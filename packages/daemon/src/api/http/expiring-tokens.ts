import { randomBytes } from 'node:crypto'
import { hashOf } from '../../model/hash.ts'

/** Secrets that expire, each with a value. They live in memory, so a restart of the daemon ends them all. */
export interface ExpiringTokens<Value> {
  issue(value: Value): string
  /** Nothing for a secret that does not hold. */
  read(secret: string): Value | undefined
  /** Like `read`, but only once. */
  redeem(secret: string): Value | undefined
}

export function createExpiringTokens<Value>(lifetime: number): ExpiringTokens<Value> {
  const issued = new Map<string, { value: Value; expiry: number }>()
  function read(secret: string): Value | undefined {
    const token = issued.get(hashOf(secret))
    return token && token.expiry > Date.now() ? token.value : undefined
  }
  return {
    issue(value) {
      for (const [key, { expiry }] of issued) if (expiry <= Date.now()) issued.delete(key)
      const secret = randomBytes(24).toString('base64url')
      issued.set(hashOf(secret), { value, expiry: Date.now() + lifetime })
      return secret
    },
    read,
    redeem(secret) {
      const value = read(secret)
      issued.delete(hashOf(secret))
      return value
    },
  }
}
