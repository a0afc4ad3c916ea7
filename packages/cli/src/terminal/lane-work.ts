import { shellCommand } from '@handshake/core/shell'
import { sharedFiles, unmergedAmounts } from '@handshake/daemon/history/lanes/describe'
import type { Overlap, Unmerged } from '@handshake/daemon/history/lanes/progress'
import { cleanLine } from './clean.ts'
import type { Paint } from './terminal.ts'

export function overlapLine(lane: string, overlap: Overlap): string {
  return cleanLine(`The lanes ${lane} and ${overlap.lane} both change ${sharedFiles(overlap)}.`)
}

export function unmergedLine(lane: string, unmerged: Unmerged): string {
  const { target } = unmerged
  return cleanLine(`The lane ${lane} has unmerged work${target ? ` for ${target}` : ''}: ${unmergedAmounts(unmerged)}.`)
}

export function mergeLine(paint: Paint, reference: string): string {
  return `To bring it in: ${paint('cyan', shellCommand(['handshake', 'merge', reference]))}`
}
