import { HandshakeError } from '@handshake/core/errors'
import type { FastifyInstance } from 'fastify'
import { isCrowded, isShallow, MAX_DEPTH, MAX_VALUES } from '../../model/json.ts'

/** Reads every body as JSON, whatever it is labelled: `curl -d` labels it a form. */
export function acceptJson(server: FastifyInstance): void {
  const parse = server.getDefaultJsonParser('remove', 'remove')
  server.removeAllContentTypeParsers()
  server.addContentTypeParser<string>('*', { parseAs: 'string' }, (request, text, done) => {
    if (isCrowded(text)) return done(tooLarge(`holds more than ${MAX_VALUES} values`, 'Send it in several parts.'))
    parse(request, text, (error, body) => {
      // A hook's payload quotes whatever a tool was given, and only its outer fields are read.
      if (error || request.url.startsWith('/hooks/') || isShallow(body)) return done(error, body)
      done(tooLarge(`is nested more than ${MAX_DEPTH} levels deep`, 'Send the deep part as a string.'))
    })
  })
}

function tooLarge(cause: string, remedy: string): HandshakeError {
  return new HandshakeError('TOO_LARGE', `The request ${cause}.`, remedy)
}
