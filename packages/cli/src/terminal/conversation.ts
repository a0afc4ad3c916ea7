import type { Api } from '@handshake/daemon/api/operations/index'
import type { MessageView } from '@handshake/daemon/history/sessions/view'
import { isHandshakes } from '@handshake/daemon/model/marks'
import type { Part, ToolCall } from '@handshake/daemon/model/message'
import { clean, cleanLine } from './clean.ts'
import { renderProse } from './prose.ts'
import type { Terminal } from './terminal.ts'
import { count, statusStyles } from './words.ts'

type Details = Api['session']['output']

const FOLDED_LINES = 6
const FOLDED_LINE_LENGTH = 200

export function renderHeader({ paint }: Terminal, { session, subagents }: Details): string {
  const { id, title, agent, model, cwd, branch, status, statusReason, messageCount, restoredFrom } = session
  const state = cleanLine(statusReason ? `${status}: ${statusReason}` : status)
  const style = statusStyles[status]
  const facts = (...items: (string | null)[]): string => paint('dim', cleanLine(items.filter(Boolean).join(' · ')))
  return [
    `${paint('cyan', id)}  ${paint('bold', cleanLine(title ?? '(untitled)'))}  ${style ? paint(style, state) : state}`,
    facts(agent, model, count(messageCount, 'message'), restoredFrom && `restored from ${restoredFrom}`),
    facts(cwd, branch, session.machine && `from ${session.machine}`),
    ...subagents.map((subagent) => facts(`subagent ${subagent.id}`, subagent.title)),
  ]
    .filter(Boolean)
    .join('\n')
}

/** Renders one message after another as blocks of text, naming the speaker whenever that changes. */
export function conversationRenderer(
  { paint, columns, interactive }: Terminal,
  { session }: Details,
  { full }: { full?: boolean },
): (message: MessageView) => string[] {
  let speaker = ''
  let afterTool = false

  function folded(text: string): string {
    const lines = clean(text).trimEnd().split('\n')
    const kept = full ? lines : lines.slice(0, FOLDED_LINES).map(cutLine)
    if (kept.length < lines.length) kept.push(`… ${count(lines.length - kept.length, 'more line')}`)
    return kept.map((line) => `    ${line}`).join('\n')
  }

  function renderPart(part: Part): string {
    switch (part.type) {
      case 'text':
        return interactive ? renderProse(paint, clean(part.text).trimEnd(), columns) : clean(part.text).trimEnd()
      case 'reasoning':
        return full ? paint('dim', clean(part.text).trimEnd()) : ''
      case 'image':
        return paint('dim', `[image: ${cleanLine(part.mediaType)}]`)
      case 'tool_call':
        return `  ${paint('yellow', cleanLine(part.name))} ${full ? clean(subjectOf(part)) : cutLine(cleanLine(subjectOf(part)))}`
      case 'tool_result':
        return [
          paint(part.isError ? 'red' : 'dim', part.output && folded(part.output)),
          ...(part.images ?? []).map(renderPart),
        ]
          .filter(Boolean)
          .join('\n')
      case 'summary':
        return `\n${paint('magenta', 'Compacted')}\n${paint('dim', folded(part.text))}`
      case 'notice':
        return `\n${paint(part.kind === 'error' ? 'red' : 'dim', `[${clean(part.text).trim()}]`)}`
    }
  }

  return (message) => {
    const { role, parts, live } = message
    const blocks = parts.map(renderPart).filter(Boolean)
    const isOurs = isHandshakes(message)
    const isPrompt = role === 'user' && !isOurs
    const name = `${isOurs ? 'Handshake' : isPrompt ? 'You' : session.agent}${live ? '' : ' (rewound)'}`
    if (role === 'system') speaker = ''
    else if (blocks.length > 0 && (name !== speaker || isPrompt)) {
      speaker = name
      blocks.unshift(`\n${paint('bold', paint(isOurs ? 'cyan' : isPrompt ? 'green' : 'blue', name))}`)
    } else if (afterTool && parts.some(({ type }) => type === 'text')) blocks.unshift('')
    if (blocks.length > 0) afterTool = parts.at(-1)?.type === 'tool_result'
    return blocks
  }
}

function cutLine(line: string): string {
  return line.length > FOLDED_LINE_LENGTH ? `${line.slice(0, FOLDED_LINE_LENGTH).toWellFormed()}…` : line
}

function subjectOf({ action, input }: ToolCall): string {
  if (action?.kind === 'shell') return action.command
  if (action?.kind === 'patch') return action.paths.join(' ')
  if (action && 'path' in action) return action.path
  return typeof input === 'string' ? input : (JSON.stringify(input) ?? '')
}
