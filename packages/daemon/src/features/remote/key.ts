import { readFileSync } from 'node:fs'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { type Cipher, cipherFor } from './cipher.ts'

export const BRING_THE_KEY =
  'Run `handshake remote key` on a machine that syncs with it, and give the result to `handshake remote set URL --key FILE` here.'

export function savedKey(home: Home): string | undefined {
  const text = unlessMissing(() => readFileSync(home.remoteKey, 'utf8'))
  return text === undefined ? undefined : keyIn(text)
}

/** An identity file may have comments, as those of `age-keygen` do. */
export function keyIn(text: string): string {
  return text.replace(/^#.*$/gm, '').trim()
}

export async function checkedCipher(key: string, source: string): Promise<Cipher> {
  try {
    return await cipherFor(key)
  } catch {
    // The library's own message quotes the key.
    throw new HandshakeError('REMOTE_KEY_WRONG', `${source} is not an age key (AGE-SECRET-KEY-1…).`, BRING_THE_KEY)
  }
}
