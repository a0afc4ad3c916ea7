import { isAbsolute } from 'node:path'
import { recogniseProject } from '../../history/projects/recognise.ts'
import { type Api, type ApiNeeds, operations } from './index.ts'
import type { AnyOperation } from './operation.ts'

/** Runs an operation. HTTP and MCP both go through this, so neither takes what the other refuses. */
export type Call = <Name extends keyof Api>(name: Name, input: Api[Name]['input']) => Promise<Api[Name]['output']>

export function callOperation<Name extends keyof Api>(
  needs: ApiNeeds,
  name: Name,
  input: unknown,
): Promise<Api[Name]['output']>
export function callOperation(needs: ApiNeeds, name: string, input: unknown): Promise<unknown>
export async function callOperation(needs: ApiNeeds, name: string, input: unknown): Promise<unknown> {
  const byName: Record<string, AnyOperation<ApiNeeds>> = operations
  const operation = byName[name]
  if (!operation) throw new RangeError(`There is no operation called ${name}.`)
  // Saving goes on under the last valid config, so this is where a mistake in it shows.
  needs.config()
  const parsed = operation.input.parse(input)
  for (const directory of new Set([parsed.cwd, parsed.project, parsed.dir]))
    if (typeof directory === 'string' && isAbsolute(directory)) await recogniseProject(needs, directory)
  const run = (): unknown => operation.run(needs, parsed)
  return operation.method === 'GET' ? run() : needs.db.lock.whenFree(run)
}
