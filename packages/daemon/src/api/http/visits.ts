import type { FastifyRequest } from 'fastify'
import { KEY_HEADER } from '../../model/page-key.ts'
import type { Visitor } from '../operations/operation.ts'
import { createExpiringTokens } from './expiring-tokens.ts'

const VISIT_LIFETIME = 24 * 3_600_000

/**
 * The browsers that have signed in. Each holds two secrets. The cookie is hidden from scripts, but is sent to every port
 * of the host, so any local server may learn it. The key is kept in the page's storage, which no other port shares.
 */
export interface Visits {
  begin(request: FastifyRequest, visitor: Visitor): { setCookie: string; key: string }
  hasCookie(request: FastifyRequest): boolean
  /** Nothing without the key. */
  visitorOf(request: FastifyRequest): Visitor | undefined
}

export function createVisits(): Visits {
  const cookies = createExpiringTokens<true>(VISIT_LIFETIME)
  const keys = createExpiringTokens<Visitor>(VISIT_LIFETIME)
  return {
    begin: (request, visitor) => ({
      setCookie: `${cookiePrefix(request)}${cookies.issue(true)}; Path=/; HttpOnly; SameSite=Strict`,
      key: keys.issue(visitor),
    }),
    hasCookie(request) {
      const { cookie = '', 'sec-fetch-site': site = 'none' } = request.headers
      const prefix = cookiePrefix(request)
      const isOurs = (pair: string): boolean =>
        pair.startsWith(prefix) && cookies.read(pair.slice(prefix.length)) === true
      // A page on another port of this host is "same-site", and its requests carry the cookie too.
      return (site === 'none' || site === 'same-origin') && cookie.split(/; */).some(isOurs)
    },
    visitorOf: ({ headers }) => keys.read(String(headers[KEY_HEADER])),
  }
}

/** Two homes may each have a daemon. */
function cookiePrefix({ port }: FastifyRequest): string {
  return `handshake_${port}=`
}
