import { codeOf, HandshakeError } from '@handshake/core/errors'
import type { FastifyInstance } from 'fastify'

const DEFAULT_ADDRESS = '127.0.0.1:8765'
const PORTS_TRIED = 50
const MAX_PORT = 65_535

export interface Address {
  host: string
  port: number
}

export function parseAddress(text: string | undefined): Address {
  const [, host = '127.0.0.1', port] =
    /^(?:(127(?:\.\d{1,3}){3}|\[::1\])|localhost)?:(\d{1,5})$/.exec(text?.trim() || DEFAULT_ADDRESS) ?? []
  if (port && Number(port) <= MAX_PORT) return { host, port: Number(port) }
  throw new HandshakeError(
    'CONFIG_INVALID',
    `HANDSHAKE_ADDR is "${text}", but Handshake only listens on a loopback address and port.`,
    `Unset it, or give one such as ${DEFAULT_ADDRESS}.`,
  )
}

/** Listens on the address, or on the next free port after it, and gives the URL. */
export async function listen(server: FastifyInstance, { host, port }: Address): Promise<string> {
  for (let tried = 0; ; tried++) {
    // Port 0, the last resort, is any that is free.
    const next = tried < PORTS_TRIED && port + tried <= MAX_PORT ? port + tried : 0
    try {
      return await server.listen({ host: host.replace(/[[\]]/g, ''), port: next })
    } catch (error) {
      if (codeOf(error) !== 'EADDRINUSE' || next === 0) throw error
    }
  }
}
