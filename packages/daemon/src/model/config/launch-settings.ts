import { type Environment, expandTilde } from '@handshake/core/environment'
import { z } from 'zod'
import { modeNames } from '../modes.ts'

export const Name = z.string().trim().min(1).max(100)
export const Argument = z.string().refine((text) => !text.includes('\0'), 'a program cannot be given a NUL character')

const namedLike = (pattern: RegExp, expected: string) => ({
  key: z.string().regex(pattern),
  error: ({ code }: { code?: string }) => (code === 'invalid_key' ? expected : undefined),
})
const variableName = namedLike(/^[A-Za-z_]\w*$/, "expected a variable's name: letters, digits and _")
const serverName = namedLike(/^[\w-]+$/, 'expected a name of letters, digits, _ and -')

/** People write `DEBUG = 1` as readily as `DEBUG = "1"`. */
const Value = z.union([Argument, z.int(), z.boolean()], 'expected text in quotes').transform(String)
export const Variables = z.record(variableName.key, Value, { error: variableName.error })

export type McpServer = { command: string; args: string[]; env: Record<string, string> } | { url: string }

const Server = z
  .strictObject({
    command: Argument.min(1).optional(),
    args: z.array(Argument).optional(),
    env: Variables.optional(),
    url: z.url({ protocol: /^https?$/ }).optional(),
  })
  .transform(({ command, args, env, url }, context): McpServer => {
    if (command && !url) return { command, args: args ?? [], env: env ?? {} }
    if (url && !command && !args && !env) return { url }
    context.addIssue({ code: 'custom', message: 'expected either command (with args and env) or url' })
    return z.NEVER
  })

/** `[mcp.NAME]` in config.toml. */
export const ServerSettings = z.record(serverName.key, Server, { error: serverName.error }).default({})

/** `[modes.NAME]` in config.toml. */
export const ModeSettings = z
  .partialRecord(z.enum(modeNames), z.strictObject({ tool: Name.optional(), template: Name.optional() }))
  .default({})

/** No shell sees these values, so a leading `~` is expanded here. */
export function expandValues(variables: Record<string, string>, env: Environment): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, expandTilde(value, env)]))
}
