import { resolve } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { type FinderNeeds, originOf } from '../../history/imported-projects/origin.ts'
import { normaliseRemote } from '../../model/identity.ts'

export const PROTOCOLS = ['ssh', 'https', 'http', 'git', 'file']

const WITH_SCHEME = new RegExp(`^(${PROTOCOLS.join('|')})://(?!-|[^/]*@-)`)
const SCP_LIKE = /^(\w[\w.-]*@)?(\w[\w.-]*|\[[\da-f:]+\]):(?!:|-|\/\/)/i

/** A URL that git can take for neither an option nor a program to run. A path is made absolute. */
export function checkedUrl(url: string, cwd: string, env: Environment): string {
  if (!/\p{Cc}|^-|^$/u.test(url)) {
    if (WITH_SCHEME.test(url) || SCP_LIKE.test(url)) return url
    if (!/^[^/]*:/.test(url)) return url.startsWith('~') ? expandPath(url, env) : resolve(cwd, url)
  }
  throw new HandshakeError(
    'INVALID_REQUEST',
    'That is not a git URL that Handshake accepts.',
    'Give an ssh or https URL, user@host:path, or the path of a bare repository.',
  )
}

/** The user name of an http URL may itself be a token. */
export function withoutCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/g, '$1')
}

export async function isRemoteOfProject(needs: FinderNeeds, url: string, cwd: string): Promise<boolean> {
  const [origin, place] = [await originOf(needs, cwd), normaliseRemote(url, cwd)]
  return origin?.remotes.some((own) => own === place) ?? false
}
