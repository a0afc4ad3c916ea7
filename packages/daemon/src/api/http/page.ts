import type { FastifyInstance, FastifyReply } from 'fastify'
import { KEY_FRAGMENT } from '../../model/page-key.ts'
import type { Visitor } from '../operations/operation.ts'
import type { ExpiringTokens } from './expiring-tokens.ts'
import { readPageFile } from './page-files.ts'
import { signedOut } from './signed-out.ts'
import type { Visits } from './visits.ts'

export const SIGN_IN = '/sign-in'
export const PAGE = '/'
export const ASSETS = '/assets/:name'
export const LINK_LIFETIME = 5 * 60_000

/** On every answer: transcripts hold anything at all, and none of it may run, load or be framed. */
export const SAFETY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
}

export function servePage(server: FastifyInstance, links: ExpiringTokens<Visitor>, visits: Visits): void {
  server.get<{ Querystring: { code?: unknown } }>(SIGN_IN, { exposeHeadRoute: false }, (request, reply) => {
    const visitor = links.redeem(String(request.query.code))
    if (visitor) {
      const { setCookie, key } = visits.begin(request, visitor)
      return reply.header('set-cookie', setCookie).redirect(PAGE + KEY_FRAGMENT + key)
    }
    // With no key: a cookie must not be a way to get one.
    if (visits.hasCookie(request)) return reply.redirect(PAGE)
    return signedOut(reply, 'This link has been used, or has expired')
  })
  server.get(PAGE, (_, reply) => sendFile(reply, 'index.html'))
  server.get<{ Params: { name: string } }>(ASSETS, ({ params }, reply) => sendFile(reply, params.name))
}

function sendFile(reply: FastifyReply, name: string): FastifyReply {
  const file = readPageFile(name)
  if (file) return reply.type(`${file.type}; charset=utf-8`).send(file.text)
  reply.callNotFound()
  return reply
}
