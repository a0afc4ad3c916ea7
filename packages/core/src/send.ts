// Speaks HTTP over node:net. Loading and warming node:http takes a third as long as starting Node, and `fetch` far longer.
import { connect } from 'node:net'
import { codeOf, HandshakeError } from './errors.ts'

interface Head {
  status: number
  /** By their names in lower case. */
  headers: Map<string, string>
}

export interface Answer extends Head {
  body: Buffer
}

export interface Pending<T> {
  answer: Promise<T>
  /** Does nothing once the answer has come. */
  cancel(): void
}

interface Sending {
  method?: string
  headers?: Record<string, string>
  body?: string | Buffer
  /** A longer answer counts as none. */
  maxBytes?: number
  signal?: AbortSignal
}

const BLANK_LINE = '\r\n\r\n'
const NO_CONTENT = 204

/** The answer is given once it is whole, without waiting for the connection to close. One that is cut short is a failure. */
export function send(url: string, sending: Sending = {}): Pending<Answer> {
  const { method = 'GET', headers, body = '', maxBytes = Number.POSITIVE_INFINITY, signal } = sending
  const { origin, host, hostname, port, pathname, search } = new URL(url)
  const fields = Object.entries({ host, ...headers, 'content-length': Buffer.byteLength(body) })
  // HTTP/1.0 rules out a chunked answer, and has the daemon close the connection after it.
  const lines = [
    `${method} ${pathname}${search} HTTP/1.0`,
    ...fields.map(([name, value]) => `${name}: ${String(value).replace(/[\r\n]/g, ' ')}`),
  ]
  const socket = connect({ port: Number(port || 80), host: hostname.replace(/^\[|\]$/g, '') })
  let isAnswered = false
  const cancel = (): void => void (isAnswered || socket.destroy())

  const answer = new Promise<Answer>((resolve, reject) => {
    const reading = createReading()
    let cause = 'ECONNRESET'
    function finish(whole: Answer | undefined): void {
      if (!whole) return
      isAnswered = true
      socket.unref()
      resolve(whole)
    }
    socket
      .on('data', (chunk: Buffer) => (socket.bytesRead > maxBytes ? socket.destroy() : finish(reading.add(chunk))))
      .on('end', () => finish(reading.end()))
      .on('error', (error) => {
        cause = codeOf(error) ?? error.message
      })
      .on('close', () => {
        signal?.removeEventListener('abort', cancel)
        if (!isAnswered) reject(unavailable(origin, cause))
      })
  })
  socket.write(
    Buffer.concat([Buffer.from(lines.join('\r\n') + BLANK_LINE), typeof body === 'string' ? Buffer.from(body) : body]),
  )
  if (signal?.aborted) cancel()
  signal?.addEventListener('abort', cancel)
  return { answer, cancel }
}

/** Each method gives the answer if that has made it whole. */
function createReading(): { add(chunk: Buffer): Answer | undefined; end(): Answer | undefined } {
  let head: Head | undefined
  let chunks: Buffer[] = []
  let bytes = 0
  const whole = (): Answer | undefined => head && { ...head, body: Buffer.concat(chunks) }
  return {
    add(chunk) {
      chunks.push(chunk)
      bytes += chunk.length
      if (!head) {
        const start = Buffer.concat(chunks)
        const end = start.indexOf(BLANK_LINE)
        if (end < 0) return undefined
        head = headIn(start.toString('latin1', 0, end))
        chunks = [start.subarray(end + BLANK_LINE.length)]
        bytes -= end + BLANK_LINE.length
      }
      return bytes === lengthOf(head) ? whole() : undefined
    },
    end: () => (head?.status && lengthOf(head) === undefined ? whole() : undefined),
  }
}

function headIn(text: string): Head {
  const [first = '', ...lines] = text.split('\r\n')
  const headers = new Map<string, string>()
  for (const line of lines) {
    const colon = line.indexOf(':')
    headers.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim())
  }
  return { status: Number(/^HTTP\/1\.[01] (\d{3})/.exec(first)?.[1]), headers }
}

function lengthOf({ status, headers }: Head): number | undefined {
  const given = status && headers.get('content-length')
  return status === NO_CONTENT ? 0 : given ? Number(given) : undefined
}

function unavailable(origin: string, cause: string): HandshakeError {
  return new HandshakeError(
    'DAEMON_UNAVAILABLE',
    `The daemon at ${origin} did not answer (${cause}).`,
    'Run the command again. If it keeps failing, see `handshake daemon logs`.',
  )
}
