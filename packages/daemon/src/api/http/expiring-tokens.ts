import { randomBytes } from 'node:crypto'
import { hashOf } from '../../model/hash.ts'

/** Secrets that expire. They live in memory, so a restart of the daemon ends them all. */
export interface ExpiringTokens {
  issue(): string
  holds(secret: string): boolean
  /** Like `holds`, but only once. */
  redeem(secret: string): boolean
}

export function createExpiringTokens(lifetime: number): ExpiringTokens {
  const expiries = new Map<string, number>()
  const holds = (secret: string): boolean => (expiries.get(hashOf(secret)) ?? 0) > Date.now()
  return {
    issue() {
      for (const [key, expiry] of expiries) if (expiry <= Date.now()) expiries.delete(key)
      const secret = randomBytes(24).toString('base64url')
      expiries.set(hashOf(secret), Date.now() + lifetime)
      return secret
    },
    holds,
    redeem: (secret) => holds(secret) && expiries.delete(hashOf(secret)),
  }
}
