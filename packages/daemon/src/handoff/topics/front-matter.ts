import { isObject } from '@handshake/core/files'
import { parseDocument, stringify } from 'yaml'
import { withPlainLineEnds } from '../../model/decode-text.ts'
import type { Topic, TopicStatus } from '../../model/topic.ts'
import { dateIn, localTime } from './dates.ts'

const FRONT_MATTER = /^(\s*---[ \t]*(?:\r\n?|\n))((?:.*(?:\r\n?|\n))*?)(?:---|\.\.\.)[ \t]*$/m
const FIELD = /^(\w+)[ \t]*:[ \t]*["']?(.*?)["']?(?:[ \t]#[ \t].*)?$/gm

export interface FrontMatter {
  name?: string
  project?: string
  date?: number
  status: TopicStatus
}

export function renderFrontMatter({ name, project, status, savedAt }: Topic): string {
  const fields = { date: localTime(savedAt).day, topic: name, project, status }
  return `---\n${stringify(fields, { lineWidth: 0, blockQuote: false })}---`
}

/** What a document's front matter says, if it has any, and the text that follows. */
export function splitFrontMatter(text: string): FrontMatter & { rest: string } {
  const match = frontMatterOf(text)
  const fields = fieldsOf(match?.[2] ?? '')
  return {
    name: fields.get('topic'),
    project: fields.get('project'),
    date: dateIn(fields.get('date') ?? ''),
    status: statusOf(fields.get('status') ?? ''),
    rest: text.slice(match?.[0].length ?? 0).trimStart(),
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
  const document = parseDocument(withPlainLineEnds(source), { schema: 'failsafe', logLevel: 'silent' })
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined
  const pairs = isObject(value)
    ? Object.entries(value)
    : [...source.matchAll(FIELD)].map(([, key = '', text]) => [key, text] as const)
  return new Map(
    pairs.flatMap(([key, text]) => (typeof text === 'string' && text.trim() ? [[key.toLowerCase(), text.trim()]] : [])),
  )
}

function statusOf(text: string): TopicStatus {
  if (/^super[sc]eded/i.test(text)) return 'superseded'
  return /^(archived?|done|completed?|closed|resolved|finished|abandoned)\b/i.test(text) ? 'archived' : 'active'
}
