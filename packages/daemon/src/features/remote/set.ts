import { randomBytes } from 'node:crypto'
import { rmSync } from 'node:fs'
import { HandshakeError } from '@handshake/core/errors'
import { writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Database } from '../../system/store/database.ts'
import { replaceRemote, savedRemote } from '../../system/store/remote.ts'
import { generateKey } from './cipher.ts'
import { checkedCipher, keyIn, savedKey } from './key.ts'
import { ensureSealed, linkTo, type RemoteNeeds } from './link.ts'
import { checkedUrl, isRemoteOfProject } from './url.ts'

interface Request {
  url: string
  cwd: string
  key?: string
  force: boolean
}

/** Keeps neither the URL nor a key until the remote has answered, and uses no other key. */
export async function setRemote(
  needs: RemoteNeeds & FinderNeeds,
  request: Request,
): Promise<{ url: string; isNewKey: boolean }> {
  const { db, env, home } = needs
  const url = checkedUrl(request.url, request.cwd, env)
  if (!request.force && (await isRemoteOfProject(needs, url, request.cwd))) {
    throw new HandshakeError(
      'REMOTE_REFUSED',
      "That is this project's own remote, and it would get the sessions of all your projects.",
      'Create an empty private repository for the purpose, or add --force.',
    )
  }

  const saved = savedKey(home)
  const given = request.key === undefined ? undefined : keyIn(request.key)
  if (given !== undefined) await checkedCipher(given, 'What --key gave')
  if (given !== undefined && saved !== undefined && given !== saved) {
    throw new HandshakeError(
      'REMOTE_REFUSED',
      'This machine already has another key, and Handshake never overwrites one.',
      `Move ${home.remoteKey} somewhere safe, and run the command again.`,
    )
  }

  const key = given ?? saved ?? (await generateKey())
  const link = await linkTo(needs, url, undefined, key)
  if (saved === undefined) writeAtomically(home.remoteKey, `${key}\n`)
  await ensureSealed(link)
  if (savedRemote(db)?.url !== url)
    await db.lock.whenFree(() => replaceRemote(db, { url, machine: randomBytes(8).toString('hex') }))
  return { url, isNewKey: given === undefined && !link.isSealed }
}

export function removeRemote({ db, home }: { db: Database; home: Home }): void {
  replaceRemote(db)
  rmSync(home.remoteClone, { recursive: true, force: true })
}
