import type { Tmux } from '@handshake/core/tmux'

/** So many characters of a text are not on a screen by chance. */
const TELLING = 12
/** Spaces, frames and bars, which come between the lines of a wrapped text, and the invisible mark that may end it. */
const LAYOUT = /[\s\u2500-\u259f\p{Cf}]/gu
const BETWEEN_CELLS = /\s{2,}|[\u2500-\u259f]/
/** What agents show in place of a long paste, such as `[Pasted text #1 +30 lines]`. */
const FOLDED_PASTE = /\[paste/gi

export interface Screen {
  lines: string[]
  /** The line that the cursor is on, unless that is hidden. */
  cursorLine?: string
}

export async function readScreen(tmux: Tmux, pane: string): Promise<Screen> {
  const cursor = ['display-message', '-p', '-t', pane, '#{cursor_flag} #{cursor_y}']
  const [head = '', ...lines] = (await tmux([...cursor, ';', 'capture-pane', '-p', '-t', pane])).split('\n')
  const [isShown, row] = head.split(' ')
  return { lines, cursorLine: isShown === '1' ? lines[Number(row)] : undefined }
}

/** Whether a text has come onto the screen. A prompt shows what is typed, and a dialog does not. */
export function hasAppeared(text: string, before: Screen, after: Screen): boolean {
  const wanted = squeezed(text)
  const occurrences = (part: string) => (screen: Screen) => squeezed(screen.lines.join('')).split(part).length
  const folded = ({ lines }: Screen): number => lines.join('').split(FOLDED_PASTE).length
  // A short text has to stand alone or at the cursor, since a dialog's own words may hold it.
  const alone = ({ lines }: Screen): number =>
    lines
      .flatMap((line) => line.split(BETWEEN_CELLS))
      .filter((cell) => [wanted, ...['>', '›', '❯'].map((sign) => sign + wanted)].includes(squeezed(cell))).length
  const atCursor = ({ cursorLine = '' }: Screen): number => Number(squeezed(cursorLine).endsWith(wanted))

  const signs =
    wanted.length >= TELLING
      ? [occurrences(wanted.slice(0, TELLING)), occurrences(wanted.slice(-TELLING))]
      : [alone, atCursor]
  return [folded, ...signs].some((count) => count(after) > count(before))
}

/** The last lines that say something, each on a new line and indented. */
export function quoted(lines: readonly string[], count: number): string {
  return lines
    .filter((line) => line.trim())
    .slice(-count)
    .map((line) => `\n  ${line.trimEnd()}`)
    .join('')
}

function squeezed(text: string): string {
  return text.replace(LAYOUT, '')
}
