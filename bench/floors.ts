import type { Figure } from './figure.ts'
import type { SessionFile } from './history/generate.ts'
import { inTurns, median } from './measure.ts'
import type { Stage } from './stage.ts'

const ROUNDS = 31

const PARSE = `
  const { readFileSync } = require('node:fs')
  for (const path of JSON.parse(readFileSync(0, 'utf8'))) {
    const bytes = readFileSync(path)
    for (let start = 0, end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1)
      JSON.parse(bytes.toString('utf8', start, end))
  }`

/** The least that any reader does: split the same bytes on newlines and call JSON.parse. */
export function bareParse(stage: Stage, files: SessionFile[]): Promise<unknown> {
  return stage.node(['-e', PARSE], JSON.stringify(files.map(stage.pathOf)))
}

/** The median time of a command, beside that of starting Node. */
export async function againstNode(
  stage: Stage,
  command: () => Promise<unknown>,
  more = (round: number): boolean => round < ROUNDS,
): Promise<Pick<Figure, 'value' | 'unit' | 'floor'>> {
  const { job, floor } = await inTurns(more, command, () => stage.node(['-e', '0']))
  return { value: median(job), unit: 'ms', floor: { name: 'node -e 0', value: median(floor) } }
}
