import type { McpServer } from './agent.ts'

/** The `mcpServers` document that several agents read. */
export function mcpServersJson(servers: Readonly<Record<string, McpServer>>): string {
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    { type: 'url' in server ? 'http' : 'stdio', ...server },
  ])
  return JSON.stringify({ mcpServers: Object.fromEntries(entries) })
}
