import { join } from 'node:path'
import { type Environment, expandTilde } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { readLedger } from '@handshake/hooks/install/ledger'
import { SERVER_NAME, serverArgv } from '@handshake/hooks/install/server-entry'
import type { Config } from '../../model/config/config.ts'
import { expandValues, type McpServer } from '../../model/config/launch-settings.ts'
import { hashOf } from '../../model/hash.ts'
import type { RunAdditions } from '../../system/agents/agent.ts'
import { invalidTemplate, type SoundFile } from './templates.ts'
import type { Tool } from './tools.ts'

export interface TemplateNeeds {
  home: Home
  config(): Config
}

/** One error for each server that a template lists and config.toml does not define. */
export function unknownServers({ home, config }: TemplateNeeds, chain: readonly SoundFile[]): HandshakeError[] {
  return chain.flatMap(({ file, value }) =>
    value.mcp
      .filter((name) => name !== SERVER_NAME && !Object.hasOwn(config().mcp, name))
      .map((name) =>
        invalidTemplate(file, `template.mcp: no server is called "${name}"`, `Add [mcp.${name}] to ${home.config}.`),
      ),
  )
}

/** What a tool has to be started with to have these servers, all of which are known. */
export function serverAdditions(
  { home, config }: TemplateNeeds,
  tool: Tool,
  names: readonly string[],
  env: Environment,
): RunAdditions & { file?: string } {
  const { agent } = tool
  if (names.length === 0) return {}
  if (!agent?.withServers) {
    const isSetUp = readLedger(home).some(({ owner }) => owner === agent?.name)
    const missing = names.filter((name) => !(name === SERVER_NAME && isSetUp))
    if (missing.length > 0) throw unsupported(tool, missing)
    return {}
  }

  const [command, ...args] = serverArgv(home, agent.name)
  const own = { command, args, env: {} }
  const servers = Object.fromEntries(names.map((name) => [name, expand(config().mcp[name] ?? own, env)]))
  // Lanes with the same servers share a file, so these do not pile up.
  const file = join(home.serverLists, `${hashOf(JSON.stringify([agent.name, servers])).slice(0, 16)}.json`)
  return { ...agent.withServers(servers, { file, env }), file }
}

function expand(server: McpServer, env: Environment): McpServer {
  if ('url' in server) return server
  const args = server.args.map((argument) => expandTilde(argument, env))
  return { command: expandTilde(server.command, env), args, env: expandValues(server.env, env) }
}

function unsupported({ name, agent }: Tool, names: readonly string[]): HandshakeError {
  return new HandshakeError(
    'MCP_UNSUPPORTED',
    `${agent?.label ?? `The tool "${name}"`} cannot be given MCP servers for one run, and the template lists ${names.join(', ')}.`,
    agent
      ? "Choose another tool, or move the servers from the template to the agent's own settings. `handshake setup` adds Handshake's."
      : 'If it runs a known agent, set `agent` in its profile. Otherwise use a template without `mcp`.',
  )
}
