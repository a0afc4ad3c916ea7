import { paragraphs } from '../../model/markdown.ts'
import type { TopicBody } from '../../model/topic.ts'
import { escaped, HEADING, itemsOf, NOTHING, taskOf, visibleLines } from './lines.ts'

type Part = keyof TopicBody

/** By the letters of a heading, so that case, spacing and decoration do not matter. */
const PARTS: [Part, RegExp][] = [
  ['objective', /^(objective|goal)s?$/],
  ['progress', /^progress$/],
  ['state', /^(current)?state$/],
  ['background', /^(runninginthebackground|backgroundwork)$/],
  ['uncommitted', /^uncommitted(changes)?$/],
  ['commits', /^recentcommits$/],
  ['files', /^(files(modified|changed)|modifiedfiles)$/],
  ['pending', /^(pending(work)?|nextsteps|todos?)$/],
  ['decisions', /^(key)?decisions$/],
  ['blockers', /^(blockers|(blockers(and)?)?openquestions)$/],
  ['howToResume', /^howtoresume$/],
]

export function renderBody(body: TopicBody): string {
  const list = (items: string[]): string => escaped(items.map((item) => `- ${item}`).join('\n'))
  const section = (heading: string, text: string): string => `## ${heading}\n\n${text || 'None.'}`
  return paragraphs(
    section('Objective', escaped(body.objective)),
    section('Progress', list(body.progress)),
    section('Current State', escaped(body.state)),
    body.background.length > 0 && `### Running in the background\n\n${list(body.background)}`,
    section('Uncommitted Changes', list(body.uncommitted)),
    body.commits.length > 0 && `### Recent commits\n\n${list(body.commits)}`,
    section('Files Modified', list(body.files)),
    section('Pending Work', list(body.pending.map(({ text, done }) => `[${done ? 'x' : ' '}] ${text}`))),
    section('Key Decisions', list(body.decisions)),
    section('Blockers / Open Questions', list(body.blockers)),
    section('How to Resume', escaped(body.howToResume)),
    body.other,
  )
}

export function parseBody(markdown: string): TopicBody {
  const lines = new Map<Part, string[]>()
  let current: { part: Part; depth: number } = { part: 'other', depth: 0 }
  const visible = visibleLines(markdown)
  const first = visible.findIndex(({ line }) => line.trim() !== '')
  for (const [index, { line, isCode }] of visible.entries()) {
    const [, marks, title] = (!isCode && HEADING.exec(line)) || []
    if (marks && title !== undefined) {
      const letters = title.toLowerCase().replace(/[^a-z]/g, '')
      const part = PARTS.find(([, pattern]) => pattern.test(letters))?.[0]
      if (part || marks.length <= current.depth) current = { part: part ?? 'other', depth: part ? marks.length : 0 }
      if (part || (index === first && marks.length === 1)) continue
    }
    const kept = lines.get(current.part) ?? []
    kept.push(line.trimEnd())
    lines.set(current.part, kept)
  }
  const text = (part: Part): string => (lines.get(part) ?? []).join('\n').trim().replace(NOTHING, '')
  const list = (part: Part): string[] => itemsOf(text(part))
  return {
    objective: text('objective'),
    state: text('state'),
    howToResume: text('howToResume'),
    other: text('other'),
    progress: list('progress'),
    background: list('background'),
    decisions: list('decisions'),
    uncommitted: list('uncommitted'),
    commits: list('commits'),
    files: list('files'),
    blockers: list('blockers'),
    pending: list('pending').map(taskOf),
  }
}
