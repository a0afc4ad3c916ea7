import { HandshakeError, reviveError } from '@handshake/core/errors'
import { isObject } from '@handshake/core/files'
import { type Answer, type Pending, send } from '@handshake/core/send'
import type { Api, ImportProgress } from '@handshake/daemon/api/operations/index'

type Named<Method> = { [Name in keyof Api]: Api[Name]['method'] extends Method ? Name : never }[keyof Api]
type Call<Method> = <Name extends Named<Method>>(
  name: Name,
  input: Api[Name]['input'],
  signal?: AbortSignal,
) => Promise<Api[Name]['output']>

/** The daemon's API, typed by its own schemas. */
export interface Client {
  url: string
  get: Call<'GET'>
  post: Call<'POST'>
  /** How far the daemon was with importing when it last answered, if it was importing. */
  importing(): ImportProgress | undefined
  /** What its last answer said of agents that are in use but not being saved. */
  warning(): string | undefined
  /** Calls back once, as soon as an answer or a failure carries a warning. */
  onFirstWarning(listener: () => void): void
}

/** Waits for a request, and may give it up. */
type Watch = (request: Pending<Answer>) => Promise<Answer>

export function createClient(url: string, token: string, watch: Watch = ({ answer }) => answer): Client {
  let importing: ImportProgress | undefined
  let warning: string | undefined
  const listeners: (() => void)[] = []

  async function call(method: string, path: string, body?: string, signal?: AbortSignal): Promise<string> {
    const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) }
    const answer = await watch(send(`${url}/api/v1/${path}`, { method, headers, body, signal }))
    const [done, total] = answer.headers.get('x-handshake-import')?.split('/').map(Number) ?? []
    importing = done !== undefined && total !== undefined ? { done, total } : undefined
    warning = answer.headers.get('x-handshake-warning')
    if (warning) for (const listener of listeners.splice(0)) listener()
    if (answer.status >= 400) throw failureFrom(answer)
    return answer.body.toString()
  }

  return {
    url,
    get: async (name, input, signal) => JSON.parse(await call('GET', `${name}?${toQuery(input)}`, undefined, signal)),
    post: async (name, input, signal) => JSON.parse(await call('POST', name, JSON.stringify(input), signal)),
    importing: () => importing,
    warning: () => warning,
    onFirstWarning: (listener) => void listeners.push(listener),
  }
}

function toQuery(input: object): URLSearchParams {
  const given = Object.entries(input).filter(([, value]) => value !== undefined)
  return new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]))
}

function failureFrom({ status, body }: Answer): HandshakeError {
  const text = body.toString()
  const answer: unknown = text.startsWith('{') ? JSON.parse(text) : undefined
  return (
    reviveError(isObject(answer) ? answer.error : undefined) ??
    new HandshakeError('INTERNAL', `The daemon answered with HTTP ${status}.`, 'See `handshake daemon logs`.')
  )
}
