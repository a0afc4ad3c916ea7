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
  /** By this the focus stays on an item while others arrive. */
  identify(item: Item): string
  matching(query: string): Item[]
  /** Whether the focus starts here rather than at the top. */
  opensOn?(item: Item): boolean
  /** Said beside the filter. */
  tally(matches: number): string
  /** Said while there may be more matches than those given. */
  progress?(): string | undefined
  /** `shown` are the items that it should line up with. */
  row(item: Item, width: number, focused: boolean, shown: Item[]): Line
  /** A second line, under the row. */
  detail?(item: Item, width: number): Line | undefined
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

  const list = listLines(menu, view, width, height)
  const item = matches[focus]
  const remark = menu.progress?.() ?? (item === undefined ? 'Nothing matches.' : undefined)
  if (remark && list.length < height) list.push([[`  ${remark}`, 'dim']])
  const preview = previewed && item !== undefined ? [rule, ...menu.preview(item, width).slice(0, PREVIEW_HEIGHT)] : []

  return [...head, ...list, ...preview, ...foot].slice(-size.rows).map((line) => paintLine(line, width, paint))
}

/** The items around the focused one, each whole where there is room for that. */
function listLines<Item>(menu: Menu<Item>, { matches, focus }: View<Item>, width: number, height: number): Line[] {
  const detailOf = (item: Item): Line | undefined => menu.detail?.(item, width - 4)
  const heightOf = (items: Item[]): number => items.length + items.filter(detailOf).length
  let [first, end] = [focus, focus + 1]
  for (let step = 0; step < 2 * height; step++) {
    const [from, to] = step % 2 === 0 ? [Math.max(0, first - 1), end] : [first, end + 1]
    if (heightOf(matches.slice(from, to)) <= height) [first, end] = [from, to]
  }
  const shown = matches.slice(first, end)
  const lines = shown.flatMap((item, index): Line[] => {
    const focused = first + index === focus
    const row: Line = [[focused ? '❯ ' : '  ', 'cyan'], ...menu.row(item, width - 2, focused, shown)]
    const detail = detailOf(item)
    return detail ? [row, [['    '], ...detail]] : [row]
  })
  return lines.slice(0, height)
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
