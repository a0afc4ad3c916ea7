import type { Api } from '../../src/api/operations/index.ts'
import type { PageAction } from '../../src/api/operations/page-actions.ts'
import { keyHeader } from './key.ts'

export type Readable = { [Name in keyof Api]: Api[Name]['method'] extends 'GET' ? Name : never }[keyof Api]
export type Input<Name extends Readable | PageAction> = Api[Name]['input']
export type Output<Name extends Readable | PageAction> = Api[Name]['output']

export class Failure extends Error {
  readonly remedy: string | undefined
  /** Absent if the daemon did not answer. */
  readonly status: number | undefined

  constructor(message: string, remedy?: string, status?: number) {
    super(message)
    this.remedy = remedy
    this.status = status
  }
}

export function notAnswering(): Failure {
  return new Failure('Handshake is not answering.', 'Run `handshake ui` to start it.')
}

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure(error instanceof Error ? error.message : String(error))
}

export function queryString(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '')
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : ''
}

export function get<Name extends Readable>(
  name: Name,
  input: Input<Name>,
  signal?: AbortSignal,
): Promise<Output<Name>> {
  return request(name + queryString(input), { signal })
}

export function post<Name extends PageAction>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  return request(name, { method: 'POST', body: JSON.stringify(input) })
}

async function request<Answer>(path: string, options: RequestInit): Promise<Answer> {
  const response = await fetch(`/api/v1/${path}`, { ...options, headers: keyHeader() }).catch(() => {
    throw notAnswering()
  })
  if (response.ok) return response.json()
  if (response.status === 401) throw new Failure('You are signed out.', 'Run `handshake ui` to sign in again.', 401)
  const body: { error?: { message?: string; remedy?: string } } | null = await response.json().catch(() => null)
  throw new Failure(
    body?.error?.message ?? `Handshake answered ${response.status}.`,
    body?.error?.remedy,
    response.status,
  )
}
