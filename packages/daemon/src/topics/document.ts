// A topic handoff as Markdown with front matter, which people also write and edit.
import { isObject } from '@handshake/core/files'
import { parseDocument, stringify } from 'yaml'
import { paragraphs } from '../handoff/markdown.ts'
import type { Topic, TopicBody, TopicStatus } from '../model/topic.ts'

type Part = keyof TopicBody

const FRONT_MATTER = /^(\s*---[ \t]*(?:\r\n?|\n))((?:.*(?:\r\n?|\n))*?)(?:---|\.\.\.)[ \t]*$/m
const HEADING = /^ {0,3}(#{1,6})\s+(.*)/
const FENCE = /^ {0,3}(`{3,}|~{3,})/
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+/
const CHECKBOX = /^\[([ xX]?)\]\s+/
const NOTHING = /^[_*(]*(none|n\/a|nothing)[.)_*]*$/i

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

/** `YYYY-MM-DD` and `HH:MM` on the user's own clock. */
export function localTime(time: number): { day: string; clock: string } {
  const text = new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString()
  return { day: text.slice(0, 10), clock: text.slice(11, 16) }
}

/** The time of an ISO date at the start of a text. Without a time of day, `Date` would take it for UTC. */
export function dateIn(text: string): number | undefined {
  const [, day, clock = '00:00'] = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d[\d:.Z+-]*))?/.exec(text) ?? []
  return Date.parse(`${day}T${clock}`) || undefined
}

export function renderDocument({ name, project, status, savedAt, body }: Topic): string {
  const front = stringify(
    { date: localTime(savedAt).day, topic: name, project, status },
    { lineWidth: 0, blockQuote: false },
  )
  return `---\n${front}---\n\n# Handoff: ${name}\n\n${renderBody(body)}\n`
}

export function renderBody(body: TopicBody): string {
  const list = (items: string[]): string => items.map((item) => `- ${item}`).join('\n')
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

/** Text that can neither start a section nor swallow the next one. */
function escaped(text: string): string {
  return markCode(text)
    .map(({ line, isCode }) => (!isCode && (HEADING.test(line) || FENCE.test(line)) ? `\\${line.trimStart()}` : line))
    .join('\n')
}

/** The lines of a text, and which belong to a code block. A fence that is never closed opens none. */
function markCode(text: string): { line: string; isCode: boolean }[] {
  const lines = text.split(/\r\n?|\n/)
  let end = -1
  return lines.map((line, index) => {
    const fence = index > end ? FENCE.exec(line)?.[1] : undefined
    if (fence) end = lines.findIndex((later, at) => at > index && later.trim().startsWith(fence))
    return { line, isCode: index <= end }
  })
}

export interface Parsed {
  name?: string
  project?: string
  date?: number
  status: TopicStatus
  body: TopicBody
}

export function parseTopic(text: string): Parsed {
  const match = frontMatterOf(text)
  const front = fieldsOf(match?.[2] ?? '')
  return {
    name: front.get('topic'),
    project: front.get('project'),
    date: dateIn(front.get('date') ?? ''),
    status: statusOf(front.get('status') ?? ''),
    body: parseBody(text.slice(match?.[0].length ?? 0).trimStart()),
  }
}

/** The same text with another status, and nothing else changed. */
export function withStatus(text: string, status: TopicStatus): string {
  const newline = newlineOf(text)
  const line = `status: ${status}`
  const [, opening, fields] = frontMatterOf(text) ?? []
  if (opening === undefined || fields === undefined)
    return text.replace(/^\uFEFF?/, (mark) => mark + ['---', line, '---', ''].join(newline))
  const existing = /^status[ \t]*:.*/im
  const changed = existing.test(fields) ? fields.replace(existing, line) : fields + line + newline
  return opening + changed + text.slice(opening.length + fields.length)
}

export function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n'
}

function frontMatterOf(text: string): RegExpExecArray | undefined {
  const match = FRONT_MATTER.exec(text)
  return match?.index === 0 ? match : undefined
}

/** What is typed by hand is often not quite YAML (`topic: Auth: part 2`), and is then taken line by line. */
function fieldsOf(source: string): Map<string, string> {
  const document = parseDocument(source.replace(/\r\n?/g, '\n'), { schema: 'failsafe', logLevel: 'silent' })
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined
  const pairs = isObject(value)
    ? Object.entries(value)
    : [...source.matchAll(/^(\w+)[ \t]*:[ \t]*["']?(.*?)["']?$/gm)].map(([, key = '', text]) => [key, text] as const)
  return new Map(
    pairs.flatMap(([key, text]) => (typeof text === 'string' && text.trim() ? [[key.toLowerCase(), text.trim()]] : [])),
  )
}

function statusOf(text: string): TopicStatus {
  if (/^super[sc]eded/i.test(text)) return 'superseded'
  return /^(archived?|done|completed?|closed|resolved|finished|abandoned)\b/i.test(text) ? 'archived' : 'active'
}

function parseBody(markdown: string): TopicBody {
  const lines = new Map<Part, string[]>()
  let current: { part: Part; depth: number } = { part: 'other', depth: 0 }
  for (const [index, { line, isCode }] of markCode(markdown).entries()) {
    const [, marks, title] = (!isCode && HEADING.exec(line)) || []
    if (marks && title !== undefined) {
      const letters = title.toLowerCase().replace(/[^a-z]/g, '')
      const part = PARTS.find(([, pattern]) => pattern.test(letters))?.[0]
      if (part || marks.length <= current.depth) current = { part: part ?? 'other', depth: part ? marks.length : 0 }
      if (part || (index === 0 && marks.length === 1)) continue
    }
    const kept = lines.get(current.part) ?? []
    kept.push(line.trimEnd())
    lines.set(current.part, kept)
  }
  const text = (part: Part): string => (lines.get(part) ?? []).join('\n').trim().replace(NOTHING, '')
  const list = (part: Part): string[] => itemsOf(text(part))
  return {
    ...{ objective: text('objective'), state: text('state'), howToResume: text('howToResume'), other: text('other') },
    ...{ progress: list('progress'), background: list('background'), decisions: list('decisions') },
    ...{ uncommitted: list('uncommitted'), commits: list('commits'), files: list('files'), blockers: list('blockers') },
    pending: list('pending').map(taskOf),
  }
}

/** One item a line, without its marker. An indented line without a marker continues the one before. */
export function itemsOf(text: string): string[] {
  const items: string[] = []
  let isOpen = false
  for (const line of text.split(/\r\n?|\n/)) {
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
