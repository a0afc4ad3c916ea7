import stringWidth from 'string-width'

/** How many cells text takes on screen. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text)
}

/** Breaks a line between words, keeping its indent or hanging under its bullet. A word that is too long stays whole. */
export function wrap(line: string, width: number): string[] {
  const [lead = ''] = /^\s*(?:(?:[-*>]|\d+\.) )?/.exec(line) ?? []
  const lines: string[] = []
  let [current, used] = [lead, lead.length]
  for (const word of line.slice(lead.length).split(/(?<= )/)) {
    if (used > lead.length && used + widthOf(word.trimEnd()) > width) {
      lines.push(current.trimEnd())
      ;[current, used] = [' '.repeat(lead.length), lead.length]
    }
    current += word
    used += widthOf(word)
  }
  return [...lines, current]
}
