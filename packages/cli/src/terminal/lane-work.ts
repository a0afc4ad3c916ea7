import { shellCommand } from '@handshake/core/shell'
import type { Overlap, Unmerged } from '@handshake/daemon/history/lanes/progress'
import { cleanLine } from './clean.ts'
import type { Paint } from './terminal.ts'
import { count } from './words.ts'

const FILES_NAMED = 3

export function overlapLine(lane: string, { lane: other, files, count: total }: Overlap): string {
  const more = total > FILES_NAMED ? ` and ${total - FILES_NAMED} more` : ''
  return cleanLine(`The lanes ${lane} and ${other} both change ${files.slice(0, FILES_NAMED).join(', ')}${more}.`)
}

export function unmergedLine(lane: string, { target, commits, uncommitted }: Unmerged): string {
  const parts = [commits > 0 && count(commits, 'commit'), uncommitted > 0 && count(uncommitted, 'uncommitted file')]
  return cleanLine(
    `The lane ${lane} has unmerged work${target ? ` for ${target}` : ''}: ${parts.filter(Boolean).join(' and ')}.`,
  )
}

export function mergeLine(paint: Paint, reference: string): string {
  return `To bring it in: ${paint('cyan', shellCommand(['handshake', 'merge', reference]))}`
}
