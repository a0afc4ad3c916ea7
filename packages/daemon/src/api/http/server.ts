import { setTimeout as delay } from 'node:timers/promises'
import { build } from '@handshake/core/build'
import { errorStatuses, HandshakeError } from '@handshake/core/errors'
import { agentProcess } from '@handshake/core/processes'
import Fastify, { type FastifyInstance } from 'fastify'
import { readHook } from '../../history/capture/hook-owner.ts'
import { ingest, Posted } from '../../history/capture/ingest.ts'
import { recogniseProject } from '../../history/projects/recognise.ts'
import { viewSession } from '../../history/sessions/view.ts'
import { stallWarning } from '../../model/stall.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { callOperation } from '../operations/call.ts'
import { MAX_BODY_MB, toFailure } from '../operations/failure.ts'
import { type ApiNeeds, operations } from '../operations/index.ts'
import type { Visitor } from '../operations/operation.ts'
import { acceptJson } from './body.ts'
import type { ExpiringTokens } from './expiring-tokens.ts'
import { guard } from './guard.ts'
import { answerToHook } from './hook-answer.ts'
import { serveMcp } from './mcp-route.ts'
import { openApiDocument } from './openapi.ts'
import { PAGE, SAFETY_HEADERS, servePage } from './page.ts'
import { signedOut } from './signed-out.ts'
import { createVisits } from './visits.ts'

/** Fewer sources than this are ordinary saving, not an import worth mentioning. */
const IMPORT_THRESHOLD = 10
/** How long a starting agent is kept waiting, should it take git to tell which project it is in. */
const RECOGNITION_WAIT = 250

export function createServer(needs: ApiNeeds & { links: ExpiringTokens<Visitor> }, token: string): FastifyInstance {
  const server = Fastify({ bodyLimit: MAX_BODY_MB * 2 ** 20, forceCloseConnections: true })
  const visits = createVisits()
  server.addHook('onRequest', async (_, reply) => void reply.headers(SAFETY_HEADERS))
  server.addHook('onRequest', guard(token, visits))
  acceptJson(server)

  server.setNotFoundHandler(({ method }) => {
    throw new HandshakeError('NOT_FOUND', `There is no such ${method} route.`, 'See docs/http-api.md.')
  })
  server.setErrorHandler((error, request, reply) => {
    const { code, message, remedy } = toFailure(error)
    if (code === 'UNAUTHORIZED' && request.routeOptions.url === PAGE) return signedOut(reply, 'You are signed out')
    if (code === 'INTERNAL') needs.log.error({ err: error, route: request.routeOptions.url }, 'a request failed')
    return reply.code(errorStatuses[code]).send({ error: { code, message, remedy } })
  })

  server.get('/health', () => ({ status: 'ok', pid: process.pid, version: build.version }))

  server.post<{ Params: { agent: string } }>('/hooks/:agent', async ({ params, body, headers }, reply) => {
    const firedAt = Number(headers['x-handshake-time'])
    const news = readHook(needs.home, requireAgent(params.agent), body, headers['x-handshake-event']?.toString())
    if (!news) return reply.code(204).send()
    const { agent, hint } = news
    const hookParent = Number(headers['x-handshake-parent'])
    const process = Number.isSafeInteger(hookParent) ? agentProcess(hookParent) : undefined
    const time = Number.isSafeInteger(firedAt) && firedAt > 0 ? firedAt : Date.now()
    const isWaiting = await needs.capture.hook(agent, hint, time, process)
    if (hint.isNew) await Promise.race([recogniseProject(needs, hint.cwd), delay(RECOGNITION_WAIT)])
    const answer = answerToHook(needs, agent, isWaiting ? hint : { ...hint, tell: undefined })
    return answer ? reply.type('text/plain').send(answer) : reply.code(204).send()
  })

  servePage(server, needs.links, visits)
  serveMcp(server, needs)

  for (const url of ['/api/v1/openapi.json', '/openapi.json']) server.get(url, () => openApiDocument(operations))

  server.post('/ingest', async ({ body }) =>
    viewSession(await needs.db.lock.whenFree(() => ingest(needs.db, Posted.parse(body), needs.exclusion))),
  )

  for (const [name, { method }] of Object.entries(operations)) {
    server.route({
      method,
      url: `/api/v1/${name}`,
      async handler(request, reply) {
        const visitor = visits.visitorOf(request)
        const input = method === 'GET' ? request.query : (request.body ?? {})
        try {
          return await callOperation(visitor ? { ...needs, ...visitor } : needs, name, input)
        } finally {
          // Also with a failure: a session that was not found may be one that was not saved.
          reply.headers(savingHeaders(needs))
        }
      },
    })
  }
  return server
}

/** What an answer may lack, so that a command can say so without asking again. */
function savingHeaders({ capture, recorder }: Pick<ApiNeeds, 'capture' | 'recorder'>): Record<string, string> {
  const { done, total } = capture.progress()
  const denied =
    recorder.wasDenied() && 'The daemon is not allowed to read a repository, so its files are not being saved.'
  const warning = [stallWarning(capture.stalls()), denied].filter(Boolean).join(' ')
  return {
    ...(total > IMPORT_THRESHOLD && { 'x-handshake-import': `${done}/${total}` }),
    ...(warning && { 'x-handshake-warning': warning }),
  }
}
