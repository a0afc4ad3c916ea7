import type { Api } from '@handshake/daemon/api/operations/index'
import { missingByKind } from '@handshake/daemon/features/restore/describe'
import { cleanLine } from './clean.ts'
import type { Terminal } from './terminal.ts'

const SHOWN = 5

/** The MCP servers and skills that the next agent lacks, each with the command that adds it. */
export function missingLines({ paint }: Terminal, { receipt }: Api['restore']['output']): string[] {
  const heading = `  ${paint('dim', 'Missing'.padEnd(10))} `
  return missingByKind(receipt).flatMap((tools) => [
    ...tools
      .slice(0, SHOWN)
      .map(
        ({ what, command }) => `${heading}${cleanLine(what)}${command ? `: ${paint('dim', cleanLine(command))}` : ''}`,
      ),
    ...(tools.length > SHOWN ? [`${heading}${tools.length - SHOWN} more, which --dry-run --json lists`] : []),
  ])
}
