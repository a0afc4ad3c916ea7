import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Facts, Position } from '../../../model/change.ts'
import { jsonIn } from '../../../model/json.ts'
import type { Reader } from '../agent.ts'
import { optionalText } from '../lenient.ts'
import { ASKING } from '../parts.ts'
import { toMessages } from './messages.ts'
import { callsOf, isHistory, keyOf, type MessageRow, RawRecord, type SessionRow } from './schema.ts'
import { isScaffoldingTitle } from './words.ts'
import { IMPORT_FILE } from './write.ts'

const State = z.object({
  /** How many times the head was moved, which keys the next move. */
  moves: z.number(),
  /** The time of the newest message. The copies that a compaction inserts say nothing about the session's status. */
  latest: z.number(),
})
type State = z.infer<typeof State>

const ROLES = ['user', 'assistant', 'tool', 'system', 'session_meta']
/** Hermes does not list these itself. */
const UNLISTED_SOURCES = ['subagent', 'tool']
const IMPORTED_AGENTS = new Map([
  ['claude-code', 'claude-code'],
  ['codex-cli', 'codex'],
])
const SAID = ['content', 'reasoning', 'reasoning_content'] as const

export function reader(saved?: unknown): Reader {
  const state: State = State.safeParse(saved).data ?? { moves: 0, latest: 0 }
  return { read: (record) => read(record, state), state: () => ({ ...state }) }
}

function read(raw: unknown, state: State): Change[] {
  const record = RawRecord.safeParse(raw).data
  switch (record?.type) {
    case 'session':
      return [factsOf(record.row)]
    case 'message':
      return [...readMessage(record.row, state), ...malformedColumns(raw, record.row)]
    case 'rewind': {
      // An unknown key leaves the head alone, so this ends after the last kept message that was saved.
      const places: Position[] = [{ at: 'start' }, ...record.kept.map((key): Position => ({ at: 'after', key }))]
      return places.map((from) => ({ type: 'entry', key: `move:${++state.moves}`, from }))
    }
    case undefined:
      return [{ type: 'unknown', kind: 'record' }]
  }
}

/** The rest of a row is read without a column that holds something else than it should. */
function malformedColumns(raw: unknown, row: MessageRow): Change[] {
  const given = isObject(raw) && isObject(raw.row) ? raw.row : {}
  const columns: string[] = SAID.filter((column) => given[column] !== undefined && row[column] === undefined)
  if (given.tool_calls && given.tool_calls !== '[]' && callsOf(row).length === 0) columns.push('tool_calls')
  return columns.map((column) => ({ type: 'unknown', kind: `column:${column}` }))
}

function factsOf(row: SessionRow): Facts {
  // Handshake's own copies arrive as if from Claude Code.
  const title = row.title?.replace(/^Imported from Claude Code: /, '')
  return {
    type: 'facts',
    cwd: row.cwd,
    model: row.model,
    branch: row.git_branch,
    startedAt: Math.round(row.started_at * 1000),
    ...(title &&
      !isScaffoldingTitle(title) && { title: { text: title, by: row.title_source === 'user' ? 'user' : 'agent' } }),
    ...parentFacts(row),
    internal: UNLISTED_SOURCES.includes(row.source ?? ''),
    importedFrom: importedFrom(row),
  }
}

const Origin = z.object({ imported_from: z.object({ foreign_session_id: z.string(), path: optionalText }) })

function importedFrom({ source = '', origin_json: origin }: SessionRow): Facts['importedFrom'] {
  const agent = IMPORTED_AGENTS.get(source)
  const from = Origin.safeParse(jsonIn(origin)).data?.imported_from
  if (!agent || !from || from.path?.endsWith(`/${IMPORT_FILE}`)) return undefined
  return { agent, nativeId: from.foreign_session_id }
}

const Markers = z.record(z.string(), z.unknown()).catch({})

/** One column names the parent of a subagent, a branch, a reset and a continuation after compaction. */
function parentFacts({ parent_session_id: nativeId, model_config, source }: SessionRow): Partial<Facts> {
  const markers = Markers.parse(jsonIn(model_config))
  if (!nativeId || markers._reset_from === nativeId) return {}
  return markers._delegate_from === nativeId || source === 'subagent'
    ? { parent: { nativeId } }
    : { forkedFrom: nativeId }
}

function readMessage(row: MessageRow, state: State): Change[] {
  if (!ROLES.includes(row.role)) return [{ type: 'unknown', kind: `role:${row.role}` }]
  if (!isHistory(row)) return []
  const key = keyOf(row)
  const time = Math.round(row.timestamp * 1000)
  const { summary, message, steering } = toMessages(row)
  const changes: Change[] = []
  if (summary) changes.push({ type: 'entry', key: message ? `${key}:summary` : key, message: { ...summary, time } })
  if (!message) return changes
  changes.push({ type: 'entry', key, message: { ...message, time } })
  if (steering) changes.push({ type: 'entry', key: `${key}:steering`, message: { ...steering, time } })
  if (row.timestamp <= state.latest) return changes

  state.latest = row.timestamp
  // Even a last reply is new work, which clears the error of an attempt that was then retried.
  changes.push({ type: 'status', status: 'running', time })
  if (callsOf(row).some((call) => call.function.name === 'clarify')) changes.push({ type: 'status', ...ASKING, time })
  if (row.role === 'assistant' && callsOf(row).length === 0) changes.push({ type: 'status', status: 'idle', time })
  return changes
}
