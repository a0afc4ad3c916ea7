import type { Message, Part, ToolCall } from './message.ts'
import { head, tail } from './text.ts'

const ERROR_HEAD = 1000
const ERROR_TAIL = 2000
const INPUT_LENGTH = 4000
const INPUT_DEPTH = 8

/** The text by which a message is found. */
export interface Searchable {
  /** What a user or an agent said, whole, and summaries. */
  said: string
  /** Commands, paths, other tools' inputs and errors. */
  done: string
}

export function searchable({ parts }: Message): Searchable {
  const said: string[] = []
  const done: string[] = []
  for (const part of parts) {
    if (part.type === 'text' || part.type === 'summary') said.push(part.text)
    else for (const text of doneIn(part)) done.push(text)
  }
  return { said: said.join('\n'), done: done.join('\n') }
}

function doneIn(part: Part): string[] {
  if (part.type === 'tool_call') return inputOf(part)
  if (part.type === 'tool_result' && part.isError) return ends(part.output)
  if (part.type === 'notice' && part.kind !== 'interrupted') return ends(part.text)
  return []
}

function inputOf({ name, input, action }: ToolCall): string[] {
  switch (action?.kind) {
    case undefined:
      return [name, head(valuesIn(input, INPUT_DEPTH).join(' '), INPUT_LENGTH)]
    case 'shell':
      return [action.command]
    case 'read':
    case 'write':
    case 'edit':
      return [action.path]
    case 'patch':
      return action.paths
    case 'todos':
      return action.items.map(({ text }) => text)
    case 'todo':
    case 'plan':
      return action.text ? [action.text] : []
    case 'subagent':
      return [action.task]
  }
}

function valuesIn(value: unknown, depth: number): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)]
  if (typeof value !== 'object' || value === null || depth === 0) return []
  return Object.values(value).flatMap((item) => valuesIn(item, depth - 1))
}

function ends(text: string): string[] {
  return text.length <= ERROR_HEAD + ERROR_TAIL ? [text] : [head(text, ERROR_HEAD), '…', tail(text, ERROR_TAIL)]
}
