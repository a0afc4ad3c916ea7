import { createHash, timingSafeEqual } from 'node:crypto'
import { HandshakeError } from '@handshake/core/errors'
import type { FastifyRequest } from 'fastify'
import { pageActions } from '../operations/page-actions.ts'
import { ASSETS, PAGE, SIGN_IN } from './page.ts'
import type { Visits } from './visits.ts'

const LOOPBACK_HOST = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i
const PAGE_ACTIONS = new Set(pageActions.map((name) => `/api/v1/${name}`))

const digest = (text: string): Buffer => createHash('sha256').update(text).digest()

/** Refuses requests that a web page made, by a rebound name or across origins, and those without the token. */
export function guard(token: string, visits: Visits): (request: FastifyRequest) => Promise<void> {
  const expected = digest(token)
  return async (request) => {
    const { host = '', origin, authorization = '' } = request.headers
    const route = request.routeOptions.url
    if (!LOOPBACK_HOST.test(host) || (origin !== undefined && origin !== `http://${host}`)) {
      throw new HandshakeError('FORBIDDEN', 'This Host or Origin is not served.', 'Use the url in daemon.json.')
    }
    if (route === '/health' || route === SIGN_IN || isAllowedVisit(request, visits)) return
    const [, given = ''] = /^Bearer +(\S+)$/i.exec(authorization) ?? []
    if (!timingSafeEqual(digest(given), expected)) {
      throw new HandshakeError(
        'UNAUTHORIZED',
        'The token is missing or wrong.',
        "Send `Authorization: Bearer <token>`, from the file `token` in Handshake's home. If that file has changed, run `handshake daemon stop`.",
      )
    }
  }
}

/** The cookie alone opens only the page's own files, which hold nothing of the user's. */
function isAllowedVisit(request: FastifyRequest, visits: Visits): boolean {
  const route = request.routeOptions.url ?? ''
  if (!visits.hasCookie(request)) return false
  if (route === PAGE || route === ASSETS) return true
  return (
    visits.visitorOf(request) !== undefined && (request.method === 'GET' ? route !== '/mcp' : PAGE_ACTIONS.has(route))
  )
}
