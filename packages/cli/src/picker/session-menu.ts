import { basename } from 'node:path'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import type { Style } from '../terminal/terminal.ts'
import { age, count, grouped, statusLabel, statusStyles } from '../terminal/words.ts'
import type { Catalogue } from './catalogue.ts'
import { cell, type Line, type Menu, type Span } from './layout.ts'
import type { Preview } from './previews.ts'

const MIN_TITLE = 24
const GAP = '  '

export function sessionMenu(catalogue: Catalogue, preview: Preview): Menu<SessionView> {
  return {
    question: 'Which session do you want to carry on?',
    verb: 'choose',
    matching: catalogue.matching,
    tally(matches) {
      const all = count(catalogue.size(), 'session') + (catalogue.complete() ? '' : ' so far')
      return matches === catalogue.size() ? all : `${grouped(matches)} of ${all}`
    },
    row,
    preview,
  }
}

/** A narrow terminal loses columns from the left, and keeps the title. */
function row(session: SessionView, width: number, focused: boolean): Line {
  const { title, project, agent, status, updatedAt } = session
  const columns: [text: string, width: number, style?: Style][] = [
    [basename(project ?? ''), 14, 'dim'],
    [agent, 11],
    [statusLabel(session), 11, statusStyles[status]],
    [age(updatedAt).padStart(4), 4, 'dim'],
  ]
  const titleWidth = (): number => columns.reduce((left, [, taken]) => left - GAP.length - taken, width)
  while (columns.length > 0 && titleWidth() < MIN_TITLE) columns.shift()
  return [
    [cell(title ?? '(untitled)', titleWidth()), focused ? 'bold' : undefined],
    ...columns.map(([text, taken, style]): Span => [GAP + cell(text, taken), style]),
  ]
}
