import type { ProjectNamer } from '@handshake/core/project-names'
import type { Hit } from '@handshake/daemon/history/search/search'
import type { ThreadView } from '@handshake/daemon/history/sessions/view'
import { isAtLimit } from '@handshake/daemon/model/status'
import { tail } from '@handshake/daemon/model/text'
import type { Style } from '../terminal/terminal.ts'
import { widthOf } from '../terminal/width.ts'
import { age, count, grouped, pathLabel, statusLabel, statusStyles } from '../terminal/words.ts'
import type { Catalogue } from './catalogue.ts'
import { cell, type Line, type Menu, type Span } from './layout.ts'
import type { Preview } from './previews.ts'
import type { TextSearch } from './text-search.ts'

const MIN_TITLE = 20
const MAX_PROJECT = 12
/** Enough for any two agents. A wide terminal gives more. */
const PATH_WIDTH = 25
const GAP = '  '
const ARROW = ' → '
const PIN = '★ '

/** A thread, and where the words were found if its row does not show them. */
export interface Choice {
  thread: ThreadView
  hit?: Hit
}

export function sessionMenu(catalogue: Catalogue, search: TextSearch, preview: Preview): Menu<Choice> {
  return {
    question: 'Which session do you want to carry on?',
    verb: 'choose',
    identify: ({ thread }) => thread.thread,
    /** What is found in the text comes last, so that its arrival moves no row. */
    matching(query) {
      const choices = new Map<string, Choice>(catalogue.matching(query).map((thread) => [thread.thread, { thread }]))
      for (const hit of search.hits(query)) {
        const thread = hit.thread && catalogue.thread(hit.thread)
        if (thread && !choices.has(thread.thread)) choices.set(thread.thread, { thread, hit })
      }
      return [...choices.values()]
    },
    // Pins must not come between a limit and the two presses of Enter that carry the work on.
    opensOn: ({ thread }) => thread.thread === catalogue.latest?.thread && isAtLimit(thread),
    tally(matches) {
      const all = count(catalogue.size(), 'session') + (catalogue.complete() ? '' : ' so far')
      return matches === catalogue.size() ? all : `${grouped(matches)} of ${all}`
    },
    progress: search.progress,
    row: (...place) => row(catalogue.projectName, ...place),
    detail: ({ hit }, width) => hit && snippet(hit, width),
    preview: ({ thread }, width) => preview(thread, width),
  }
}

interface Column {
  text(thread: ThreadView): string
  most?: number
  style?: Style
}

/** A narrow terminal loses columns from the left, and keeps the title. */
function row(nameOf: ProjectNamer, { thread }: Choice, width: number, focused: boolean, shown: Choice[]): Line {
  const hasNamesakes = shown.some((each) => nameOf(each.thread.project).includes('/'))
  const wanted: Column[] = [
    { text: ({ project }) => nameOf(project), most: MAX_PROJECT * (hasNamesakes ? 2 : 1), style: 'dim' },
    { text: ({ path }) => endOfPath(path, Math.max(PATH_WIDTH, width / 3)) },
    { text: statusLabel, style: statusStyles[thread.status] },
    { text: ({ updatedAt }) => age(updatedAt).padStart(4), style: 'dim' },
  ]
  const columns = wanted.map(({ text, most = width, style }) => {
    const taken = Math.min(most, Math.max(...shown.map((each) => widthOf(text(each.thread)))))
    return { text: text(thread), taken, style }
  })
  const titleWidth = (): number => columns.reduce((left, { taken }) => left - GAP.length - taken, width)
  while (columns.length > 0 && titleWidth() < MIN_TITLE) columns.shift()
  const pin = thread.pinned ? PIN : ''
  return [
    [pin, 'yellow'],
    [cell(thread.title ?? '(untitled)', titleWidth() - pin.length), focused ? 'bold' : undefined],
    ...columns.map(({ text, taken, style }): Span => [GAP + cell(text, taken), style]),
  ]
}

/** As many of the latest steps as fit. */
function endOfPath(path: ThreadView['path'], width: number): string {
  const steps = pathLabel(path).split(ARROW)
  const labels = [steps, ['…', ...steps.slice(-2)], ['…', ...steps.slice(-1)]].map((each) => each.join(ARROW))
  return labels.find((label) => widthOf(label) <= width) ?? pathLabel(path)
}

/** One that is too long loses its start, so that the first of the words is on a narrow screen too. */
function snippet({ snippet: text, highlights }: Hit, width: number): Line {
  const before = text.slice(0, highlights[0]?.start ?? 0)
  const lead = tail(before, Math.max(Math.floor(width / 4), width - 1 - (text.length - before.length)))
  return [
    [lead === before ? lead : `…${lead.replace(/^\S* /, '')}`, 'dim'],
    ...highlights.flatMap(
      ({ start, end }, index): Line => [
        [text.slice(start, end), 'yellow'],
        [text.slice(end, highlights[index + 1]?.start), 'dim'],
      ],
    ),
    [highlights.length === 0 ? text : '', 'dim'],
  ]
}
