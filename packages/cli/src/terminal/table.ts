import { cleanLine } from './clean.ts'
import type { Style, Terminal } from './terminal.ts'

const GAP = '  '

export interface Column<Row> {
  heading: string
  text(row: Row): string
  style?(row: Row): Style | undefined
  alignsRight?: boolean
  /** The width that the column may be cut to when the table is too wide. */
  shrinksTo?: number
  /** When cutting is not enough, columns are left out in this order. */
  dropped?: number
}

type Measure = (text: string) => number

/** Prints rows under their headings, within the terminal's width. */
export async function printTable<Row>(terminal: Terminal, columns: Column<Row>[], rows: Row[]): Promise<void> {
  const all = columns.map((column) => ({
    ...column,
    cells: [column.heading, ...rows.map((row) => cleanLine(column.text(row)))],
    width: 0,
  }))
  const measure = await measureFor(all.flatMap(({ cells }) => cells))
  for (const column of all) column.width = column.cells.reduce((most, cell) => Math.max(most, measure(cell)), 0)
  const shown = fitWidths(all, terminal.columns)

  const lines = [undefined, ...rows].map((row, line) =>
    shown
      .map(({ cells, width, style, alignsRight }) => {
        const text = truncate(cells[line] ?? '', width, measure)
        const chosen = row === undefined ? 'dim' : style?.(row)
        const padding = ' '.repeat(width - measure(text))
        const painted = chosen ? terminal.paint(chosen, text) : text
        return alignsRight ? padding + painted : painted + padding
      })
      .join(GAP)
      .trimEnd(),
  )
  terminal.print(lines.join('\n'))
}

/** Loading Unicode's width tables costs as much as the rest of a command, and most tables are plain Latin. */
async function measureFor(cells: string[]): Promise<Measure> {
  const narrow = (text: string): boolean => /^[ -~\xc0-\u024f…←→★█-▏░]*$/.test(text)
  if (cells.every(narrow)) return (text) => text.length
  const { widthOf } = await import('./width.ts')
  return (text) => (narrow(text) ? text.length : widthOf(text))
}

function fitWidths<T extends { width: number; shrinksTo?: number; dropped?: number }>(
  columns: T[],
  limit: number,
): T[] {
  const total = (some: T[], widthOf: (column: T) => number): number =>
    some.reduce((sum, column) => sum + widthOf(column) + GAP.length, -GAP.length)
  const least = ({ width, shrinksTo = width }: T): number => Math.min(width, shrinksTo)

  let shown = columns
  const droppable = columns.filter(({ dropped }) => dropped).sort((a, b) => (a.dropped ?? 0) - (b.dropped ?? 0))
  for (const column of droppable) {
    if (total(shown, least) > limit) shown = shown.filter((other) => other !== column)
  }
  for (let excess = total(shown, ({ width }) => width) - limit; excess > 0; excess--) {
    const [widest] = shown.filter(({ shrinksTo }) => shrinksTo).sort((a, b) => b.width / least(b) - a.width / least(a))
    if (!widest || widest.width <= 1) break
    widest.width--
  }
  return shown
}

export function truncate(text: string, width: number, measure: Measure): string {
  if (measure(text) <= width) return text
  let kept = ''
  for (const character of text) {
    if (measure(kept + character) >= width) break
    kept += character
  }
  return `${kept.trimEnd()}…`
}
