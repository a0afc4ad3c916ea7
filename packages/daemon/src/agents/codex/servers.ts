import type { Agent, McpServer } from '../agent.ts'

export const withServers: Agent['withServers'] = (servers) => ({
  arguments: Object.entries(servers).flatMap(([name, server]) =>
    settingsOf(server).flatMap(([key, value]) => ['-c', `mcp_servers.${name}.${key}=${toml(value)}`]),
  ),
})

function settingsOf(server: McpServer): [key: string, value: string | string[]][] {
  if ('url' in server) return [['url', server.url]]
  const variables = Object.entries(server.env).map(([name, value]): [string, string] => [`env.${name}`, value])
  return [['command', server.command], ['args', server.args], ...variables]
}

/** JSON's strings and arrays are TOML's too, except that TOML wants DEL escaped. */
function toml(value: string | string[]): string {
  return JSON.stringify(value).replaceAll('\x7f', '\\u007f')
}
