import type { z } from 'zod'
import type { ToolReply } from '../../model/tool-reply.ts'
import type { Call } from '../operations/call.ts'

/** Who is calling, as far as the transport can tell. Over plain HTTP, that may be nothing. */
export interface Caller {
  /** The agent that `setup` registered this server in. */
  agent?: string
  cwd?: string
  /** The native id of the calling session, where its agent gives that away. */
  nativeId(): string | undefined
  /** The id of the calling session, which may be said to be of some agent. Refuses rather than guess. */
  sessionId(agent?: string): Promise<string>
}

/** One MCP tool. The whole list is sent with every request to a model, so descriptions are brief. */
export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string
  description: string
  input: Input
  readOnly: boolean
  /** A `HandshakeError` becomes an error result with its remedy. */
  run(call: Call, input: z.output<Input>, caller: Caller): Promise<ToolReply>
}

export function tool<Input extends z.ZodObject>(definition: Tool<Input>): Tool {
  return definition
}
