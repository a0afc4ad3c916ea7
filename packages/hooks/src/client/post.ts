import { type Answer, send } from '@handshake/core/send'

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
  const { answer, cancel } = send(`${url}/hooks/${encodeURIComponent(agent)}`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${token}`,
      'x-handshake-time': String(time),
      'x-handshake-parent': String(process.ppid),
      ...(event && { 'x-handshake-event': encodeURIComponent(event) }),
      'content-type': 'application/json',
    },
    body: payload,
    maxBytes: MAX_ANSWER_BYTES,
  })
  // After a stall the timer is due before an answer that has arrived is read, which setImmediate lets happen.
  setTimeout(() => setImmediate(cancel), WAIT_MS)
  return answer.then(textIn, () => undefined)
}

/** The answer may go into a model's context, so another server's web page must not pass. */
function textIn({ status, headers, body }: Answer): Buffer | undefined {
  const isPage = /^text\/html/i.test(headers.get('content-type') ?? '')
  return (status === 200 && !isPage) || status === 204 ? body : undefined
}
