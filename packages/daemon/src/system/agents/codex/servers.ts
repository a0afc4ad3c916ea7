import type { McpServer } from '../../../model/config/launch-settings.ts'
import type { Agent } from '../agent.ts'

type Setting = [key: string, value: boolean | string | string[]]

// Otherwise Codex sends the first prompt without the tools of a server that is still starting.
const REQUIRED: Setting = ['required', true]

export const withServers: Agent['withServers'] = (servers) => ({
  arguments: Object.entries(servers).flatMap(([name, server]) =>
    [REQUIRED, ...settingsOf(server)].flatMap(([key, value]) => ['-c', `mcp_servers.${name}.${key}=${toml(value)}`]),
  ),
})

function settingsOf(server: McpServer): Setting[] {
  if ('url' in server) return [['url', server.url]]
  const variables = Object.entries(server.env).map(([name, value]): Setting => [`env.${name}`, value])
  return [['command', server.command], ['args', server.args], ...variables]
}

/** JSON's strings and arrays are TOML's too, except that TOML wants DEL escaped. */
function toml(value: Setting[1]): string {
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f')
}
