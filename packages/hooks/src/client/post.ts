// Speaks HTTP over node:net, because loading node:http alone would use up the hook's time budget.
import { connect } from 'node:net'

export interface HookEvent {
  agent: string
  /** Its name in the agent's settings, where the hook's command gives it. */
  event?: string
  /** When the hook fired, in epoch milliseconds. */
  time: number
  payload: Buffer
}

const WAIT_MS = 600
const MAX_ANSWER_BYTES = 64 * 1024

/** The daemon's answer, which is mostly empty, or nothing when it did not take the event in time. */
export function post(url: string, token: string, hook: HookEvent): Promise<Buffer | undefined> {
  const { agent, event, time, payload } = hook
  const { host, hostname, port } = new URL(url)
  // HTTP/1.0 rules out a chunked answer, and has the daemon close the connection after it.
  const head = [
    `POST /hooks/${encodeURIComponent(agent)} HTTP/1.0`,
    `host: ${host}`,
    `authorization: Bearer ${token}`,
    `x-handshake-time: ${time}`,
    `x-handshake-parent: ${process.ppid}`,
    ...(event ? [`x-handshake-event: ${encodeURIComponent(event)}`] : []),
    'content-type: application/json',
    `content-length: ${payload.length}`,
  ]

  return new Promise((resolve) => {
    let response = Buffer.alloc(0)
    const socket = connect(Number(port), hostname.replace(/^\[|\]$/g, ''))
    const giveUp = (): void => resolve(undefined)
    socket.on('data', (chunk) => {
      response = Buffer.concat([response, chunk])
      if (response.length > MAX_ANSWER_BYTES) giveUp()
    })
    const finish = (): void => resolve(answerIn(response, socket.readableEnded))
    socket.on('end', finish).on('error', giveUp)
    socket.write(Buffer.concat([Buffer.from(`${head.join('\r\n')}\r\n\r\n`), payload]))
    // After a stall the timer is due before an answer that has arrived is read, which setImmediate lets happen.
    setTimeout(() => setImmediate(finish), WAIT_MS)
  })
}

function answerIn(response: Buffer, hasEnded: boolean): Buffer | undefined {
  const end = response.indexOf('\r\n\r\n')
  const head = response.toString('latin1', 0, Math.max(end, 0))
  if (/^HTTP\/1\.[01] 204\b/.test(head)) return Buffer.alloc(0)

  // The answer may go into a model's context, so half of one, or another server's web page, must not pass.
  const body = response.subarray(end + 4)
  const length = /^content-length: *(\d+)/im.exec(head)?.[1] ?? (hasEnded ? body.length : undefined)
  const isPage = /^content-type: *text\/html/im.test(head)
  return /^HTTP\/1\.[01] 200\b/.test(head) && Number(length) === body.length && !isPage ? body : undefined
}
