import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'

/** One thing that the daemon can do. Its schema validates the request and types both the handler and the CLI. */
export interface Operation<Method extends 'GET' | 'POST', Needs, Input extends z.ZodObject, Output> {
  /** GET only reads, and takes its input from the query string. A browser that has signed in may call it. */
  method: Method
  summary: string
  input: Input
  run(needs: Needs, input: z.output<Input>): Output | Promise<Output>
}

export type AnyOperation<Needs = never> = Operation<'GET' | 'POST', Needs, z.ZodObject, unknown>

export function operation<Method extends 'GET' | 'POST', Needs, Input extends z.ZodObject, Output>(
  definition: Operation<Method, Needs, Input, Output>,
): Operation<Method, Needs, Input, Output> {
  return definition
}

/** What the daemon knows of a browser that has signed in. Every operation that the page calls is given it. */
export interface Visitor {
  /** The locations in the shell that ran `handshake ui`. They stand for those that a command would send. */
  shell?: Environment
}

// Query strings hold only text, so these two take either form.
export const Count = z.coerce.number<number>().int().nonnegative()
export const Flag = z.union([z.boolean(), z.stringbool()])

export const AbsolutePath = z.string().startsWith('/', 'expected an absolute path')

export const Project = z
  .string()
  .min(1)
  .describe("An absolute path in the project, or the name of the project's folder.")

export const Reference = z.object({
  session: z
    .string()
    .optional()
    .describe("An id, a prefix, a native id or words of the title. Default: the project's latest."),
  cwd: AbsolutePath.optional().describe('A directory of the project.'),
})
