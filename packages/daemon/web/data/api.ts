import type { Api } from '../../src/api/operations/index.ts'

/** The page's sign-in is good for reading only. */
export type Readable = { [Name in keyof Api]: Api[Name]['method'] extends 'GET' ? Name : never }[keyof Api]
export type Input<Name extends Readable> = Api[Name]['input']
export type Output<Name extends Readable> = Api[Name]['output']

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

export function asFailure(error: unknown): Failure {
  return error instanceof Failure ? error : new Failure(error instanceof Error ? error.message : String(error))
}

export function queryString(values: object): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '')
  return given.length > 0 ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : ''
}

export async function get<Name extends Readable>(name: Name, input: Input<Name>): Promise<Output<Name>> {
  const response = await fetch(`/api/v1/${name}${queryString(input)}`).catch(() => {
    throw new Failure('Handshake is not answering.', 'Run `handshake ui` to start it.')
  })
  if (response.ok) return response.json()
  const body: { error?: { message?: string; remedy?: string } } | null = await response.json().catch(() => null)
  throw new Failure(
    body?.error?.message ?? `Handshake answered ${response.status}.`,
    body?.error?.remedy,
    response.status,
  )
}
