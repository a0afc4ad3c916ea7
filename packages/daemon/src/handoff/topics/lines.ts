// As much of Markdown as it takes to tell a heading or an item from code and comments.
import type { TopicBody } from '../../model/topic.ts'

export const HEADING = /^ {0,3}(#{1,6})\s+(.*)/
export const NOTHING = /^[_*(]*(none|n\/a|nothing)[.)_*]*$/i
const FENCE = /^ {0,3}(`{3,}|~{3,})/
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+/
const CHECKBOX = /^\[([ xX]?)\]\s+/
const COMMENT_START = /(?<=^|\s)<!--/g
const LINE_END = /\r\n?|\n/

interface Line {
  line: string
  isCode: boolean
}

/** Text that can neither start a section nor swallow the next one. */
export function escaped(text: string): string {
  const asProse = (line: string): string => (HEADING.test(line) || FENCE.test(line) ? `\\${line.trimStart()}` : line)
  return markCode(text)
    .map(({ line, isCode }) => (isCode ? line : asProse(line).replace(COMMENT_START, '\\$&')))
    .join('\n')
}

/** The lines of a text without its HTML comments. A comment that is never closed is text. */
export function visibleLines(text: string): Line[] {
  const runs: Line[] = []
  for (const { line, isCode } of markCode(text)) {
    const run = runs.at(-1)
    if (run?.isCode === isCode) run.line += `\n${line}`
    else runs.push({ line, isCode })
  }
  return runs.flatMap(({ line: run, isCode }) =>
    (isCode ? run : withoutComments(run)).split('\n').map((line) => ({ line, isCode })),
  )
}

function withoutComments(prose: string): string {
  const visible = prose.split(/(?<=-->)/).map((piece) => {
    const start = piece.endsWith('-->') ? piece.search(COMMENT_START) : -1
    return start < 0 ? piece : piece.slice(0, start)
  })
  return visible.join('').replaceAll('\\<!--', '<!--')
}

/** The lines of a text, and which belong to a code block. A fence that is never closed opens none. */
function markCode(text: string): Line[] {
  const lines = text.split(LINE_END)
  let end = -1
  return lines.map((line, index) => {
    const fence = index > end ? FENCE.exec(line)?.[1] : undefined
    if (fence) end = lines.findIndex((later, at) => at > index && later.trim().startsWith(fence))
    return { line, isCode: index <= end }
  })
}

/** One item a line, without its marker. An indented line without a marker continues the one before. */
export function itemsOf(text: string): string[] {
  const items: string[] = []
  let isOpen = false
  for (const line of text.split(LINE_END)) {
    const item = line.replace(ITEM, '').trim()
    if (!/[\p{L}\p{N}]/u.test(item) || NOTHING.test(item) || FENCE.test(line) || HEADING.test(line)) continue
    if (isOpen && /^\s/.test(line) && !ITEM.test(line)) items.push(`${items.pop()} ${item}`)
    else {
      items.push(item)
      isOpen = ITEM.test(line)
    }
  }
  return items
}

export function taskOf(item: string): TopicBody['pending'][number] {
  return { text: item.replace(CHECKBOX, ''), done: CHECKBOX.exec(item)?.[1]?.toLowerCase() === 'x' }
}
