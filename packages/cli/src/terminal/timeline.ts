import type { TimelineEntry } from '@handshake/daemon/history/checkpoints/timeline'
import { oneLine } from '@handshake/daemon/model/text'
import { cleanLine } from './clean.ts'
import { commitLine, fileLines, firstOf, unknownLine } from './drift.ts'
import type { Terminal } from './terminal.ts'
import { age } from './words.ts'

const INDENT = ' '.repeat(10)
/** The id, the age and the kind, with the gaps after them. */
const HEADING_WIDTH = 26
const MIN_TEXT_WIDTH = 20
const MAX_TEXT_WIDTH = 200
const LINES_SHOWN = 8

/** Newest first. Each turn's prompt is said once, and each session is named where the thread has several. */
export function renderTimeline(
  terminal: Terminal,
  entries: readonly TimelineEntry[],
  namesSessions: boolean,
): string[] {
  const { paint } = terminal
  let session: string | undefined
  let said: string | null = null
  return entries.flatMap((entry) => {
    const { sessionId, agent, kind, prompt } = entry
    if (kind === 'undo' || kind === 'push') return renderEntry(terminal, entry)
    const opens = sessionId !== session
    const repeats = !opens && prompt !== null && prompt === said
    session = sessionId
    said = kind === 'prompt' ? null : prompt
    const standIn = paint('dim', kind === 'prompt' ? '(before that turn)' : '(same prompt)')
    const lines = repeats
      ? renderEntry(terminal, { ...entry, prompt: null }, standIn)
      : renderEntry(terminal, entry, namesSessions && kind === 'response' ? paint('dim', '(carried on)') : '')
    return opens && namesSessions ? [paint('bold', cleanLine(`${agent} ${sessionId}`)), ...lines] : lines
  })
}

/** One line for a checkpoint, and under it its notes and what changed before it. */
function renderEntry({ paint, columns }: Terminal, entry: TimelineEntry, standIn = ''): string[] {
  const { id, kind, title, prompt, summary, decisions, commits, commitCount, changed, unknown, problem } = entry
  const width = Math.max(MIN_TEXT_WIDTH, Math.min(MAX_TEXT_WIDTH, columns - HEADING_WIDTH))
  const fitted = (text: string): string => oneLine(cleanLine(text), width)
  const facts = paint('dim', `${age(entry.createdAt).padEnd(4)}  ${kind.padEnd(8)}`)
  const label = title ? paint('bold', fitted(title)) : fitted(prompt ?? '') || standIn

  const subjects = commits.map((commit) => `commit    ${commitLine(paint, commit)}`)
  const files = fileLines(paint, changed ?? [])
  const limits = unknown.filter(({ path }) => path === null).map((limit) => `Not compared: ${unknownLine(limit)}`)
  const details = [
    ...(title && prompt ? [`Prompt: ${fitted(prompt)}`] : []),
    ...(summary ? [`Summary: ${cleanLine(summary)}`] : []),
    ...(decisions ?? []).map((decision) => `Decision: ${cleanLine(decision)}`),
    ...firstOf(paint, subjects, LINES_SHOWN, commitCount),
    ...firstOf(paint, files, LINES_SHOWN),
    ...(problem ? [`No snapshot: ${cleanLine(problem)}`] : limits).map((line) => paint('dim', line)),
  ]
  return [`${paint('cyan', id)}  ${facts}  ${label}`.trimEnd(), ...details.map((line) => INDENT + line)]
}
