// Speaks HTTP over node:net. Loading and warming node:http takes a third as long as starting Node, and `fetch` far longer.
import { connect } from 'node:net'
import { codeOf, HandshakeError } from '@handshake/core/errors'

export interface Answer {
  status: number
  /** By their names in lower case. */
  headers: Map<string, string>
  body: string
}

export interface Pending<T> {
  answer: Promise<T>
  /** Does nothing once the answer has come. */
  cancel(): void
}

interface Sending {
  method?: string
  headers?: Record<string, string>
  body?: string
  signal?: AbortSignal
}

export function send(url: string, { method = 'GET', headers, body = '', signal }: Sending = {}): Pending<Answer> {
  const { origin, host, hostname, port, pathname, search } = new URL(url)
  const fields = Object.entries({ host, ...headers, 'content-length': Buffer.byteLength(body) })
  // HTTP/1.0 rules out a chunked answer, and has the daemon close the connection after it.
  const head = [
    `${method} ${pathname}${search} HTTP/1.0`,
    ...fields.map(([name, value]) => `${name}: ${String(value).replace(/[\r\n]/g, ' ')}`),
  ]
  const socket = connect({ port: Number(port || 80), host: hostname.replace(/^\[|\]$/g, '') })
  const cancel = (): void => void socket.destroy()

  const answer = new Promise<Answer>((resolve, reject) => {
    const chunks: Buffer[] = []
    let cause = 'ECONNRESET'
    socket.on('data', (chunk: Buffer) => chunks.push(chunk))
    socket.on('error', (error) => {
      cause = codeOf(error) ?? error.message
    })
    socket.on('end', cancel).on('close', () => {
      signal?.removeEventListener('abort', cancel)
      const whole = answerIn(Buffer.concat(chunks))
      if (whole) resolve(whole)
      else reject(unavailable(origin, cause))
    })
  })
  socket.write(`${head.join('\r\n')}\r\n\r\n${body}`)
  if (signal?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  return { answer, cancel }
}

/** Nothing, if it was cut short. The daemon gives the length of every body. */
function answerIn(response: Buffer): Answer | undefined {
  const end = response.indexOf('\r\n\r\n')
  const [first = '', ...lines] = response.toString('latin1', 0, Math.max(end, 0)).split('\r\n')
  const [, status] = /^HTTP\/1\.[01] (\d{3})/.exec(first) ?? []
  const headers = new Map<string, string>()
  for (const line of lines) {
    const colon = line.indexOf(':')
    headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim())
  }
  const body = response.subarray(end + 4)
  const isWhole = body.length === Number(headers.get('content-length') ?? 0)
  return status && isWhole ? { status: Number(status), headers, body: body.toString() } : undefined
}

function unavailable(origin: string, cause: string): HandshakeError {
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    `The daemon at ${origin} did not answer (${cause}).`,
    'Run the command again. If it keeps failing, see `handshake daemon logs`.',
  )
}
