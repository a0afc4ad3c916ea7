import type { Api } from '@handshake/daemon/api/operations/index'
import type { MissingTool } from '@handshake/daemon/handoff/missing-tools'
import { cleanLine } from './clean.ts'
import type { Terminal } from './terminal.ts'

const SHOWN = 5

/** The MCP servers and skills that the next agent lacks, each with the command that adds it. */
export function missingLines({ paint }: Terminal, { receipt: { missing } }: Api['restore']['output']): string[] {
  const heading = `  ${paint('dim', 'Missing'.padEnd(10))} `
  const linesOf = (kind: string, tools: readonly MissingTool[] = []): string[] => [
    ...tools.slice(0, SHOWN).map(({ name, used, command }) => {
      const what = `the ${kind} ${cleanLine(name)}${used ? ', which was used' : ''}`
      return `${heading}${what}${command ? `: ${paint('dim', cleanLine(command))}` : ''}`
    }),
    ...(tools.length > SHOWN ? [`${heading}${tools.length - SHOWN} more, which --dry-run --json lists`] : []),
  ]
  return [...linesOf('MCP server', missing?.servers), ...linesOf('skill', missing?.skills)]
}
