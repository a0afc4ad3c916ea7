import type { Api } from '@handshake/daemon/api/operations/index'
import { oneLine } from '@handshake/daemon/model/text'
import { cleanLine } from './clean.ts'
import { resumeCommand } from './restored.ts'
import { describeRewind } from './rewound.ts'
import type { Terminal } from './terminal.ts'
import { count } from './words.ts'

export type Direction = 'undo' | 'redo'
type Travelled = Api[Direction]['output']

const PROMPT_WIDTH = 100

export function renderPreview({ paint }: Terminal, direction: Direction, plan: Travelled): string {
  const { title, turns, files, edited, warnings } = plan
  const name = paint('bold', cleanLine(title ?? '(untitled)'))
  const fate = direction === 'undo' ? 'will go from' : 'will come back to'
  const replaced = `Changed by hand since, and will be replaced after being saved: ${edited.join(', ')}`
  return [
    `${count(turns.length, 'turn')} ${fate} ${name}:`,
    ...turns.map(
      ({ agent, prompt }) => `  ${paint('dim', cleanLine(agent))}  ${oneLine(cleanLine(prompt), PROMPT_WIDTH)}`,
    ),
    files ? describeRewind(files) : 'The files stay as they are.',
    ...[...(edited.length > 0 ? [replaced] : []), ...warnings].map((line) => paint('yellow', cleanLine(line))),
  ].join('\n')
}

export function renderOutcome({ paint }: Terminal, direction: Direction, result: Travelled, here: string): string {
  const { turns, files, edited, label } = result
  const done = `${direction === 'undo' ? 'Undid' : 'Redid'} ${count(turns.length, 'turn')}.`
  const saved = `\`handshake rewind ${files?.undoCheckpoint}\` brings back your edits to ${edited.join(', ')}.`
  return [
    '',
    direction === 'undo' ? `${done} \`handshake redo\` reverses that.` : done,
    ...(edited.length > 0 ? [paint('yellow', cleanLine(saved))] : []),
    `To go on in ${label}:`,
    `  ${resumeCommand(result, here)}`,
  ].join('\n')
}
