import { shellCommand } from '@handshake/core/shell'
import type { Api } from '@handshake/daemon/api/operations/index'
import { hasDrifted } from '@handshake/daemon/history/drift/describe'
import { cleanLine } from './clean.ts'
import { renderDrift } from './drift.ts'
import { fittedLines } from './fitted.ts'
import { missingLines } from './missing-tools.ts'
import { describeApplied } from './rewound.ts'
import type { Terminal } from './terminal.ts'
import { count, grouped } from './words.ts'

type Restored = Api['restore']['output']

const OUTCOMES: Record<Restored['mode'], [done: string, planned: string]> = {
  native: ['is restored into', 'would be restored into'],
  resumed: ['is still whole in', 'is still whole in'],
  'put-back': ['is back, as it was, in', 'would be put back, as it was, in'],
  brief: ['starts from its brief in', 'would start from its brief in'],
}

export function renderRestore(terminal: Terminal, restored: Restored, here: string): string {
  const { paint } = terminal
  const { source, mode, label, drift, warnings, dryRun, applied } = restored
  const drifted = drift && hasDrifted(drift)
  const title = paint('bold', cleanLine(source.title ?? '(untitled)'))
  const undo = applied?.undoCheckpoint
    ? [`To undo: ${paint('cyan', `handshake rewind ${applied.undoCheckpoint}`)}`]
    : []
  return [
    ...(applied ? [describeApplied(applied, dryRun ? Number.POSITIVE_INFINITY : undefined), ...undo, ''] : []),
    `${paint('cyan', source.id)} ${title} ${OUTCOMES[mode][dryRun ? 1 : 0]} ${label}.`,
    ...receiptLines(restored).map(([name, text]) => `  ${paint('dim', name.padEnd(10))} ${cleanLine(text)}`),
    ...missingLines(terminal, restored),
    ...warnings.map((warning) => paint('yellow', cleanLine(warning))),
    ...(drifted ? ['', paint('yellow', 'Since the checkpoint:'), ...renderDrift(terminal, drift)] : []),
    '',
    dryRun ? 'Dry run: nothing was written.' : `  ${resumeCommand(restored, here)}`,
  ].join('\n')
}

export function resumeCommand({ cwd, command }: Pick<Restored, 'cwd' | 'command'>, here: string): string {
  return cleanLine([...(cwd === here ? [] : [shellCommand(['cd', cwd])]), shellCommand(command)].join(' && '))
}

function receiptLines({ receipt, mode, source }: Restored): [name: string, text: string][] {
  const { whole, shortened, leftOut, tokens, budget, redacted } = receipt
  if (tokens === null) return []
  const size = `about ${grouped(tokens)} of ${count(budget, 'token')}`
  const secrets = Object.entries(redacted).map(([kind, amount]) => `${amount} ${kind}`)
  const lines: [string, string | false][] = [
    ['Carried', mode === 'brief' ? `the brief, ${size}` : `${count(whole + shortened, 'message')} and a note, ${size}`],
    ['Rules', namesOf(receipt, 'instructions')],
    ['Skills', namesOf(receipt, 'skill')],
    ['Files', namesOf(receipt, 'file')],
    ['Shortened', shortened > 0 && `${count(shortened, 'message')}, to the start and end of long text`],
    [
      'Left out',
      leftOut > 0 && `${count(leftOut, 'message')}; \`handshake search --session ${source.id} WORDS\` finds them`,
    ],
    ['Redacted', secrets.length > 0 && secrets.join(', ')],
    ...fittedLines(receipt),
  ]
  return lines.filter((line): line is [string, string] => line[1] !== false)
}

const FATES = { whole: '', shortened: ' (shortened)', no: ' (left out)' }

function namesOf({ instructions = [] }: Restored['receipt'], wanted: string): string | false {
  const names = instructions.filter(({ kind }) => kind === wanted).map(({ name, carried }) => name + FATES[carried])
  return names.length > 0 && names.join(', ')
}
