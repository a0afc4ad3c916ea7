import { cleanLine } from '../terminal/clean.ts'
import { truncate } from '../terminal/table.ts'
import type { Paint, Style } from '../terminal/terminal.ts'
import { widthOf } from '../terminal/width.ts'

const MAX_COLUMNS = 140
const MAX_ROWS = 12
/** The fewest rows of the list that a preview must leave. */
const MIN_ROWS = 3
const PREVIEW_HEIGHT = 8

/** Text that is not yet cleaned, cut or coloured, so that nothing reaches the screen without all three. */
export type Span = [text: string, style?: Style]
export type Line = Span[]

export interface Menu<Item> {
  question: string
  /** What Enter does. */
  verb: string
  matching(query: string): Item[]
  /** Said beside the filter. */
  tally(matches: number): string
  row(item: Item, width: number, focused: boolean): Line
  preview(item: Item, width: number): Line[]
}

export interface View<Item> {
  query: string
  /** Where typing goes in the query. */
  caret: number
  matches: Item[]
  focus: number
  /** Shown above the question. */
  warning?: string
}

export interface Size {
  columns: number
  rows: number
}

/** The screen's lines, never more or wider than fit. A short terminal loses the preview first, then the hints. */
export function layOut<Item>(menu: Menu<Item>, view: View<Item>, size: Size, paint: Paint): string[] {
  const { query, caret, matches, focus, warning } = view
  const width = Math.min(size.columns - 1, MAX_COLUMNS)
  const rule: Line = [['─'.repeat(width), 'dim']]
  const filter: Line = [
    ['› ', 'cyan'],
    [query.slice(0, caret)],
    ['▏', 'cyan'],
    query ? [query.slice(caret)] : ['type to filter', 'dim'],
    [`  ${menu.tally(matches.length)}`, 'dim'],
  ]
  const roomy = size.rows >= 5 + MIN_ROWS
  const head: Line[] = roomy ? [[[menu.question, 'bold']], filter, rule] : [filter]
  if (roomy && warning) head.unshift([[warning, 'yellow']])
  const foot: Line[] = roomy ? [rule, [[`↑↓ move · enter ${menu.verb} · esc cancel`, 'dim']]] : []
  const room = size.rows - head.length - foot.length
  const previewed = room > PREVIEW_HEIGHT + MIN_ROWS
  const height = Math.max(1, Math.min(MAX_ROWS, previewed ? room - PREVIEW_HEIGHT - 1 : room))

  const first = Math.max(0, Math.min(focus - Math.floor(height / 2), matches.length - height))
  const list = matches.slice(first, first + height).map((item, index): Line => {
    const focused = first + index === focus
    return [[focused ? '❯ ' : '  ', 'cyan'], ...menu.row(item, width - 2, focused)]
  })
  const item = matches[focus]
  if (item === undefined) list.push([['  Nothing matches.', 'dim']])
  const preview = previewed && item !== undefined ? [rule, ...menu.preview(item, width).slice(0, PREVIEW_HEIGHT)] : []

  return [...head, ...list, ...preview, ...foot].slice(-size.rows).map((line) => paintLine(line, width, paint))
}

/** Text cut or padded to exactly this width. */
export function cell(text: string, width: number): string {
  const kept = truncate(cleanLine(text), width, widthOf)
  return kept + ' '.repeat(Math.max(0, width - widthOf(kept)))
}

function paintLine(line: Line, width: number, paint: Paint): string {
  let [painted, left] = ['', width]
  for (const [text, style] of line) {
    if (left <= 0) break
    const whole = cleanLine(text)
    const kept = truncate(whole, left, widthOf)
    painted += style ? paint(style, kept) : kept
    left = kept === whole ? left - widthOf(kept) : 0
  }
  return painted
}
