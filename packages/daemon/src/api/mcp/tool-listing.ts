import type { ToolListing } from '@handshake/hooks/install/installation'
import { z } from 'zod'
import { tools } from './tools/index.ts'

/** The tools as a client would be told them, for an agent that has no MCP client to ask with. */
export function listTools(): ToolListing[] {
  return tools.map(({ name, description, input }) => {
    // Some providers refuse a schema that names its dialect.
    const { $schema: _, ...inputSchema } = z.toJSONSchema(input, { io: 'input' })
    return { name, description, inputSchema }
  })
}
