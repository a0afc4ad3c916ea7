import type { Paint } from './terminal.ts'
import { wrap } from './width.ts'

const READABLE_WIDTH = 100

/** Markdown for reading in a terminal: wrapped and coloured, with code and tables left as they are. */
export function renderProse(paint: Paint, markdown: string, columns: number): string {
  const width = Math.min(columns, READABLE_WIDTH)
  let fence: string | undefined

  function renderLine(line: string): string {
    const [, mark] = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line) ?? []
    if (mark?.startsWith(fence ?? '')) {
      fence = fence ? undefined : mark
      return paint('dim', line)
    }
    if (fence) return paint('cyan', line)
    if (/^( {4}|\t|\|)/.test(line)) return line
    const wrapped = wrap(line, width).join('\n')
    if (/^#{1,6} /.test(line)) return paint('bold', wrapped)
    return wrapped.replace(/`[^`]+`|\*\*[^*]+\*\*/g, (span) => paint(span.startsWith('`') ? 'cyan' : 'bold', span))
  }

  return markdown.split('\n').map(renderLine).join('\n')
}
