import { buffer } from 'node:stream/consumers'
import type { Environment } from '@handshake/core/environment'
import { codeOf, HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import type { Database } from '../../system/store/database.ts'
import { type Remote, savedRemote } from '../../system/store/remote.ts'
import type { Cipher } from './cipher.ts'
import { type Clone, openClone } from './clone.ts'
import { BRING_THE_KEY, checkedCipher, savedKey } from './key.ts'
import { type Transport, transportTo } from './transport.ts'

/** The branch whose one file tells whether a key is the remote's. Whoever pushes it first decides the key. */
const SEAL = 'seal'

export interface RemoteNeeds {
  db: Database
  home: Home
  env: Environment
}

/** A remote that has just been fetched from, and is known not to use another key. */
export interface Link {
  clone: Clone
  transport: Transport
  cipher: Cipher
  isSealed: boolean
  /** Each fetched machine's last commit. */
  machines: Map<string, string>
}

export function configuredRemote({ db }: { db: Database }): Remote {
  const remote = savedRemote(db)
  if (remote) return remote
  throw new HandshakeError(
    'REMOTE_NOT_SET',
    'No remote is set.',
    'Create an empty private git repository, and run `handshake remote set URL`.',
  )
}

function requiredKey({ home }: { home: Home }): string {
  const key = savedKey(home)
  if (key !== undefined) return key
  throw new HandshakeError('REMOTE_KEY_WRONG', `There is no key at ${home.remoteKey}.`, BRING_THE_KEY)
}

/** Fetches the seal, and the branches of the machines that match a glob. */
export async function linkTo(needs: RemoteNeeds, url: string, glob?: string, key = requiredKey(needs)): Promise<Link> {
  const { home, env } = needs
  const cipher = await checkedCipher(key, home.remoteKey)
  const clone = await openClone(home.remoteClone, env)
  const transport = await transportTo(url, home.remoteClone, env)
  await transport.fetch(`${SEAL}*`, ...(glob ? [glob] : []))
  const machines = await clone.branches()
  const seal = machines.get(SEAL)
  machines.delete(SEAL)
  if (seal && !(await opens(cipher, clone, seal))) {
    throw new HandshakeError(
      'REMOTE_KEY_WRONG',
      'That remote is encrypted with a key that this machine does not have. Nothing was pushed.',
      BRING_THE_KEY,
    )
  }
  return { clone, transport, cipher, machines, isSealed: seal !== undefined }
}

export async function ensureSealed({ clone, transport, cipher, isSealed }: Link): Promise<void> {
  if (isSealed) return
  const file = { name: SEAL, ...(await clone.write(cipher.encrypt([Buffer.from(SEAL)]))) }
  await transport.push(await clone.commit([file]), SEAL)
}

async function opens(cipher: Cipher, clone: Clone, seal: string): Promise<boolean> {
  const [file] = await clone.filesOf(seal)
  try {
    return file !== undefined && String(await buffer(cipher.decrypt(file.read()))) === SEAL
  } catch (error) {
    if (codeOf(error) === 'GIT_FAILED') throw error
    return false
  }
}
