import { randomBytes } from 'node:crypto'
import { readToken } from '@handshake/core/daemon-process'
import { unlessMissing } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'

/** The home's token, made on first use. It outlives restarts, so that other tools can be configured with it. */
export function ensureToken(home: Home): string {
  const existing = unlessMissing(() => readToken(home))
  if (existing) return existing
  const token = randomBytes(32).toString('hex')
  writeAtomically(home.token, `${token}\n`)
  return token
}
