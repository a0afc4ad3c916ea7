import type { Api } from '@handshake/daemon/api/operations/index'
import { outcomeWords, receiptLines, resumeLine } from '@handshake/daemon/features/restore/describe'
import { hasDrifted } from '@handshake/daemon/history/drift/describe'
import { cleanLine } from './clean.ts'
import { renderDrift } from './drift.ts'
import { missingLines } from './missing-tools.ts'
import { describeApplied } from './rewound.ts'
import type { Terminal } from './terminal.ts'

type Restored = Api['restore']['output']

export function renderRestore(terminal: Terminal, restored: Restored, here: string, lane?: string): string {
  const { paint } = terminal
  const { source, drift, warnings, dryRun, applied } = restored
  const drifted = drift && hasDrifted(drift)
  const title = paint('bold', cleanLine(source.title ?? '(untitled)'))
  const undo = applied?.undoCheckpoint
    ? [`To undo: ${paint('cyan', `handshake rewind ${applied.undoCheckpoint}`)}`]
    : []
  const next = lane
    ? `Started ${restored.label} in the lane ${paint('bold', lane)}. Join it with \`handshake attach ${lane}\`.`
    : `  ${resumeCommand(restored, here)}`
  return [
    ...(applied ? [describeApplied(applied, dryRun ? Number.POSITIVE_INFINITY : undefined), ...undo, ''] : []),
    `${paint('cyan', source.id)} ${title} ${outcomeWords(restored)}`,
    ...receiptLines(restored).map(([name, text]) => `  ${paint('dim', name.padEnd(10))} ${cleanLine(text)}`),
    ...missingLines(terminal, restored),
    ...warnings.map((warning) => paint('yellow', cleanLine(warning))),
    ...(drifted ? ['', paint('yellow', 'Since the checkpoint:'), ...renderDrift(terminal, drift)] : []),
    '',
    dryRun ? 'Dry run: nothing was written.' : next,
  ].join('\n')
}

export function resumeCommand(restored: Pick<Restored, 'cwd' | 'command'>, here: string): string {
  return cleanLine(resumeLine(restored, here))
}
