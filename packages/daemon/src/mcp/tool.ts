import type { z } from 'zod'
import type { CallerClues } from '../agents/agent.ts'
import type { App } from '../app.ts'

/** Who is calling, as far as the transport can tell. Over plain HTTP, that may be nothing. */
export interface Caller extends CallerClues {
  /** The agent that `setup` registered this server in. */
  agent?: string
  cwd?: string
}

/** Readable text, and the same as a value. Both are redacted on the way out. */
export interface Reply {
  text: string
  data: Record<string, unknown>
  /** The text holds stored material, and is handed over marked as a record rather than as instructions. */
  record?: boolean
  /** Handshake's own words on what to do next. They follow the record, outside its marks. */
  advice?: string
}

/** One MCP tool. The whole list is sent with every request to a model, so descriptions are brief. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string
  description: string
  input: Input
  readOnly: boolean
  /** A `HandshakeError` becomes an error result with its remedy. */
  run(app: App, input: z.output<Input>, caller: Caller): Reply | Promise<Reply>
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition
}
