import { readFileSync } from 'node:fs'
import { extname } from 'node:path'
import { packageFile } from '@handshake/core/build'
import { unlessMissing } from '@handshake/core/errors'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { createExpiringTokens, type ExpiringTokens } from './expiring-tokens.ts'

export const SIGN_IN = '/sign-in'
export const LINK_LIFETIME = 5 * 60_000

const VISIT_LIFETIME = 24 * 3_600_000
const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}

/** On every answer: transcripts hold anything at all, and none of it may run, load or be framed. */
export const SAFETY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
}

/** Serves the page, and gives the way to tell whether a request comes from a browser that has signed in. */
export function servePage(server: FastifyInstance, links: ExpiringTokens): (request: FastifyRequest) => boolean {
  const visits = createExpiringTokens(VISIT_LIFETIME)
  // Browsers share cookies between the ports of a host, and two homes may each have a daemon.
  const cookieName = ({ port }: FastifyRequest): string => `handshake_${port}`

  server.get<{ Querystring: { code?: unknown } }>(SIGN_IN, { exposeHeadRoute: false }, (request, reply) => {
    if (!links.redeem(String(request.query.code))) return signedOut(reply, 'This link has been used, or has expired.')
    return reply
      .header('set-cookie', `${cookieName(request)}=${visits.issue()}; Path=/; HttpOnly; SameSite=Strict`)
      .redirect('/')
  })
  server.get('/', (_, reply) => sendFile(reply, 'index.html'))
  server.get<{ Params: { name: string } }>('/assets/:name', ({ params }, reply) => sendFile(reply, params.name))

  return (request) => {
    const { cookie = '', 'sec-fetch-site': site = 'none' } = request.headers
    const prefix = `${cookieName(request)}=`
    const isOurs = (pair: string): boolean => pair.startsWith(prefix) && visits.holds(pair.slice(prefix.length))
    // A page on another port of this host is "same-site", and would be sent the cookie too.
    return (site === 'none' || site === 'same-origin') && cookie.split(/; */).some(isOurs)
  }
}

export function signedOut(reply: FastifyReply, cause: string): FastifyReply {
  const page = `<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><meta name="viewport" content="width=device-width">
<title>Handshake</title><h1>Handshake</h1><p>${cause} Run <code>handshake ui</code> for a new link.</p></html>`
  return reply.code(401).type('text/html; charset=utf-8').send(page)
}

function sendFile(reply: FastifyReply, name: string): FastifyReply {
  const type = /^[\w-]+\.\w+$/.test(name) ? TYPES[extname(name)] : undefined
  const content = type && unlessMissing(() => readFileSync(packageFile('dist', 'web', name)))
  if (content) return reply.type(`${type}; charset=utf-8`).send(content)
  reply.callNotFound()
  return reply
}
