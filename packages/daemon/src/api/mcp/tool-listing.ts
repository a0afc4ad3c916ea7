import type { ToolListing } from '@handshake/hooks/install/installation'
import { z } from 'zod'
import { tools } from './tools/index.ts'

/** A call is still checked against these, and its error names the one that it broke. */
const UNLISTED = ['minimum', 'exclusiveMinimum', 'maximum', 'minLength', 'maxLength', 'additionalProperties'] as const

/** The tools as a client would be told them, for an agent that has no MCP client to ask with. */
export function listTools(): ToolListing[] {
  return tools.map(({ name, description, input }) => ({ name, description, inputSchema: listedSchema(input) }))
}

/** A tool's arguments in as few tokens as will do, since a model is sent them with every request. */
export function listedSchema(input: z.ZodObject): Record<string, unknown> {
  // Some providers even refuse a schema that names its dialect.
  const { $schema: _, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    override({ jsonSchema }) {
      for (const keyword of UNLISTED) delete jsonSchema[keyword]
    },
  })
  return schema
}
