import { build } from '@handshake/core/build'
import { errorStatuses } from '@handshake/core/errors'
import { z } from 'zod'
import { Posted } from '../../history/capture/ingest.ts'
import type { AnyOperation } from '../operations/operation.ts'

const Failure = z.object({
  error: z.object({ code: z.enum(Object.keys(errorStatuses)), message: z.string(), remedy: z.string() }),
})

const schemaOf = (type: z.ZodType): z.core.JSONSchema.BaseSchema => {
  const { $schema: _, ...schema } = z.toJSONSchema(type, { io: 'input', unrepresentable: 'any' })
  return schema
}

const json = (schema: object): object => ({ content: { 'application/json': { schema } } })

const responses = {
  200: { description: 'Done', ...json({}) },
  default: { description: 'A failure, with its remedy', ...json({ $ref: '#/components/schemas/Failure' }) },
}

function describe(name: string, { method, summary, input }: Omit<AnyOperation, 'run'>): object {
  const schema = schemaOf(input)
  const parameters = Object.entries(schema.properties ?? {}).map(([field, type]) => ({
    name: field,
    in: 'query',
    required: schema.required?.includes(field) ?? false,
    schema: type,
  }))
  return {
    [method.toLowerCase()]: {
      operationId: name,
      summary,
      ...(method === 'GET' ? { parameters } : { requestBody: json(schema) }),
      responses,
    },
  }
}

/** Made from the same schemas that check the requests. */
export function openApiDocument(operations: Record<string, AnyOperation>): object {
  const agent = { name: 'agent', in: 'path', required: true, schema: { type: 'string' } }
  return {
    openapi: '3.1.0',
    info: { title: 'Handshake', version: build.version },
    security: [{ token: [] }],
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      schemas: { Failure: schemaOf(Failure) },
    },
    paths: {
      '/health': {
        get: { operationId: 'health', summary: "Give the daemon's pid and version", security: [], responses },
      },
      '/hooks/{agent}': {
        post: {
          operationId: 'hook',
          summary: "Take an agent's hook payload",
          parameters: [agent],
          requestBody: json({}),
          responses: { ...responses, 200: { description: 'What the hook is to print' }, 204: { description: 'Taken' } },
        },
      },
      '/ingest': describe('ingest', { method: 'POST', summary: 'Save a session from another tool', input: Posted }),
      ...Object.fromEntries(
        Object.entries(operations).map(([name, operation]) => [`/api/v1/${name}`, describe(name, operation)]),
      ),
    },
  }
}
