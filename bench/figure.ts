export interface Figure {
  name: string
  value: number
  unit: 'ms' | 'KB' | 'MB' | '%' | ''
  /** The least that the job could cost, in the same unit and from the same run. */
  floor?: { name: string; value: number }
  /** At most so many times the floor, or at most so many units. */
  target?: { times: number } | { atMost: number }
}

const WIDTHS = [42, 11, 30, 8, 10]

export const HEADING = row(['', 'measured', 'floor', 'ratio', 'target'])

export function misses({ value, floor, target }: Figure): boolean {
  if (!target) return false
  return value > ('atMost' in target ? target.atMost : target.times * (floor?.value ?? 0))
}

export function formatFigure(figure: Figure): string {
  const { name, value, unit, floor, target } = figure
  const amount = (number: number): string =>
    Number.isNaN(number) ? 'unknown' : `${number.toFixed(number < 10 ? 2 : 0)} ${unit}`.trimEnd()
  return row([
    name,
    amount(value),
    floor ? `${amount(floor.value)} (${floor.name})` : '',
    floor ? `${(value / floor.value).toFixed(2)}×` : '',
    target ? `≤ ${'atMost' in target ? `${target.atMost} ${unit}` : `${target.times}×`}` : '',
    misses(figure) ? 'MISS' : '',
  ])
}

function row(cells: string[]): string {
  const padded = cells.map((cell, index) => cell.padEnd(WIDTHS[index] ?? 0))
  return padded.join(' ').trimEnd()
}
