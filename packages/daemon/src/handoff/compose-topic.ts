import { relative, resolve } from 'node:path'
import { code } from '../model/markdown.ts'
import { isOpen } from '../model/message.ts'
import { oneLine, shorten } from '../model/text.ts'
import type { TopicBody } from '../model/topic.ts'
import type { Handoff } from './handoff.ts'
import { itemsOf, taskOf } from './topics/lines.ts'

const MAX_ITEMS = 100
const ITEM_LENGTH = 1000
/** A prompt that only asks for a handoff. */
const REQUEST = /^\W*(handoff\b|(save progress|let['’]s pause here|wrap up)\W*$)/i

type Text = string | readonly string[] | undefined

export type Written = Partial<
  Record<
    | 'objective'
    | 'progress'
    | 'current_state'
    | 'pending'
    | 'blockers'
    | 'background'
    | 'how_to_resume'
    | 'summary'
    | 'decisions',
    Text
  >
>

const joined = (text: Text): string => [text ?? []].flat().join('\n').trim()
const prose = (text: Text): string => shorten(joined(text), 4000, 1000)

function items(text: Text): string[] {
  const distinct = [...new Set(itemsOf(joined(text)))].map((item) => oneLine(item, ITEM_LENGTH))
  const more = distinct.length - MAX_ITEMS
  return more > 0 ? [...distinct.slice(0, MAX_ITEMS), `… and ${more} more`] : distinct
}

/** Whether anything was written, or the session shows work of its own. */
export function hasWork(written: Written, { goal, instructions, lastReply, files, todos }: Handoff): boolean {
  const { objective, progress, current_state, pending, blockers, background, summary, decisions } = written
  const notes = [objective, progress, current_state, pending, blockers, background, summary, decisions]
  const wasAsked = [goal, ...instructions].some((prompt) => prompt && !REQUEST.test(prompt))
  return notes.some((text) => items(text).length > 0) || files.length + todos.length > 0 || (wasAsked && !!lastReply)
}

/** What was written, with what the session and its tree show wherever that says nothing. */
export function compose(written: Written, handoff: Handoff, root: string, commits: string[]): TopicBody {
  const { git, cwd } = handoff
  const changes = git?.changes ?? []
  const unnamed = (git?.changeCount ?? 0) - changes.length
  const edited = handoff.files.map((path) => relative(root, resolve(cwd ?? root, path)))
  const todos = handoff.todos.filter(isOpen)
  const running = handoff.unfinished.filter(({ kind }) => kind !== 'call')
  return {
    objective: prose(written.objective) || prose(handoff.goal ?? written.summary),
    progress: items(written.progress),
    state: prose(written.current_state) || prose(written.summary) || prose(handoff.lastReply ?? ''),
    background: items(written.background ?? running.map(({ text }) => text)),
    uncommitted: [
      ...changes.map(({ path, state }) => `${code(path)} (${state})`),
      ...(unnamed > 0 ? [`… and ${unnamed} more`] : []),
    ],
    commits,
    files: [...new Set([...edited, ...changes.map(({ path }) => path)])].slice(0, MAX_ITEMS).map(code),
    pending: items(written.pending ?? todos.map(({ text }) => text)).map(taskOf),
    decisions: items(joined(written.decisions) || handoff.decisions),
    blockers: items(written.blockers),
    howToResume: prose(written.how_to_resume),
    other: '',
  }
}
