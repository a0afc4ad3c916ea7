import { isAbsolute, relative } from 'node:path'
import { type Action, isOpen, type Message, type Todo, type ToolCall, type ToolResult } from '../model/message.ts'
import { planIn } from '../model/plan-prompt.ts'
import { oneLine } from '../model/text.ts'
import type { Progress, Unfinished } from './handoff.ts'
import { lastFailure } from './last-failure.ts'

export const PLAN_LENGTH = 12_000

const MAX_FILES = 100
const MAX_TODOS = 100
const MAX_UNFINISHED = 10

/** A call and what came of it. */
interface Activity {
  call: ToolCall
  result?: ToolResult
  /** Its background work has been reported as done. */
  finished?: boolean
  /** The number of prompts before it. */
  turn: number
}

export function progressOf(messages: readonly Message[], cwd: string | null): Omit<Progress, 'plan'> {
  const activities = activitiesOf(messages)
  const standing = activities.filter(({ result }) => !result?.isError)
  const todos = todosOf(standing).slice(-MAX_TODOS)
  return {
    todos,
    pending: todos.filter(isOpen).map(({ text }) => text),
    files: lastChanged(standing).map((path) => shortPath(path, cwd)),
    lastFailure: lastFailure(activities, messages.filter(({ role }) => role === 'user').length),
    unfinished: unfinished(activities).slice(-MAX_UNFINISHED),
  }
}

/** The plan in force, whole. */
export function planOf(messages: readonly Message[]): string | undefined {
  const refused = new Set<string>()
  for (const { role, parts } of messages.toReversed()) {
    for (const part of parts.length > 1 ? parts.toReversed() : parts) {
      if (part.type === 'tool_result' && part.isError) refused.add(part.callId)
      if (part.type === 'tool_call' && !refused.delete(part.id) && part.action?.kind === 'plan') return part.action.text
      const given = part.type === 'text' && role === 'user' && planIn(part.text)
      if (given) return given
    }
  }
  return undefined
}

function activitiesOf(messages: readonly Message[]): Activity[] {
  const activities: Activity[] = []
  const byId = new Map<string | undefined, Activity>()
  let turn = 0
  for (const { role, parts } of messages) {
    if (role === 'user') turn++
    for (const part of parts) {
      if (part.type === 'tool_call') {
        const activity = { call: part, result: undefined, finished: false, turn }
        activities.push(activity)
        byId.set(part.id, activity)
      }
      const earlier = 'callId' in part ? byId.get(part.callId) : undefined
      if (earlier && part.type === 'tool_result') earlier.result = part
      if (earlier && part.type === 'notice') earlier.finished = true
    }
  }
  return activities
}

function todosOf(standing: readonly Activity[]): Todo[] {
  let todos: Todo[] = []
  for (const { call } of standing) {
    const { action } = call
    if (action?.kind === 'todos') todos = [...action.items]
    if (action?.kind !== 'todo') continue
    const index = action.id === undefined ? todos.length : Number(action.id) - 1
    const { text = todos[index]?.text, status = todos[index]?.status ?? 'pending' } = action
    if (text !== undefined && index >= 0 && index <= todos.length) todos[index] = { text, status }
  }
  return todos.map(({ text, status }) => ({ text: oneLine(text, 300), status }))
}

/** Newest first. */
function lastChanged(standing: readonly Activity[]): string[] {
  const paths = new Set<string>()
  for (const { call, result } of standing.toReversed()) {
    if (result && call.action) for (const path of changedPaths(call.action).toReversed()) paths.add(path)
    if (paths.size >= MAX_FILES) break
  }
  return [...paths].slice(0, MAX_FILES)
}

function changedPaths(action: Action): string[] {
  if (action.kind === 'patch') return action.paths
  return action.kind === 'edit' || action.kind === 'write' ? [action.path] : []
}

function shortPath(path: string, cwd: string | null): string {
  return cwd && isAbsolute(path) && path.startsWith(`${cwd}/`) ? relative(cwd, path) : path
}

/** A call that was cut off only matters until the work has moved on, but background work runs until it says otherwise. */
function unfinished(activities: readonly Activity[]): Unfinished[] {
  const lastTurn = activities.at(-1)?.turn
  const open = activities.filter(({ result, finished, turn }) =>
    result ? result.background && !finished : turn === lastTurn,
  )
  return open.map(({ call, result }) => {
    const kind = call.action?.kind === 'subagent' ? 'subagent' : result ? 'background' : 'call'
    return { kind, text: oneLine(describe(call), 400) }
  })
}

function describe({ name, action, input }: ToolCall): string {
  if (action?.kind === 'shell') return action.command
  if (action?.kind === 'subagent') return action.task
  if (action?.kind === 'patch') return `${name} ${action.paths.join(' ')}`
  return `${name} ${action && 'path' in action ? action.path : JSON.stringify(action ?? input)}`
}
