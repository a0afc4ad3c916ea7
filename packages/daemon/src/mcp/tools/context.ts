import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import type { App } from '../../app.ts'
import { withPlainLineEnds } from '../../config/decode.ts'
import { LevelInput, ScopeInput } from '../../context/input.ts'
import { type Level, loadContext } from '../../context/load.ts'
import { nameOf, renderLoaded, renderSaved } from '../../context/render.ts'
import { appendToLedger, saveContext } from '../../context/save.ts'
import { resolveScope, type ScopeRequest } from '../../context/scope.ts'
import type { Scope } from '../../model/context.ts'
import { paragraphs } from '../../model/markdown.ts'
import { ledgerLength } from '../../store/contexts.ts'
import { type Reply, type Tool, tool } from '../tool.ts'

const Text = z.string().trim().overwrite(withPlainLineEnds)
const List = z.array(Text)

const saveHandoff = tool({
  name: 'session_save_handoff',
  description:
    "Save the project's live context, shared by all agents. An omitted field keeps its value; an empty one clears it. Pass the version you loaded as expected_version, so that others' saves since are merged rather than overwritten.",
  input: ScopeInput.extend({
    last_summary: Text.optional(),
    open_todos: List.optional().describe('The whole list'),
    key_context: Text.optional().describe('What the next agent must know'),
    active_branch: Text.optional(),
    expected_version: z.int().min(0).optional(),
    disable_merge: z.boolean().optional().describe('Fail if expected_version is stale'),
  }),
  readOnly: false,
  run(app, { project, role, expected_version, disable_merge, ...fields }, { cwd }) {
    const scope = writableScope(app, { project, role, cwd })
    const saved = saveContext(app.db, scope, fields, { expectedVersion: expected_version, disableMerge: disable_merge })
    const merged = saved.merge !== null
    return { text: renderSaved(saved), data: { ...saved.context, merged, merge: saved.merge }, record: merged }
  },
})

const load = tool({
  name: 'session_load_context',
  description:
    "Load the project's live context, its version and recent ledger entries (quick: none, standard: 5, deep: 50).",
  input: ScopeInput.extend({
    level: LevelInput,
    offset: z.int().min(0).optional().describe('Ledger entries to skip'),
  }),
  readOnly: true,
  run: (app, { level, offset, ...request }, { cwd }) => contextReply(app, { ...request, cwd }, level, offset),
})

const saveLedger = tool({
  name: 'session_save_ledger',
  description: "Append an entry on what this conversation did to the project's ledger.",
  input: ScopeInput.extend({
    conversation_id: Text.optional(),
    summary: Text.min(1),
    todos: List.optional(),
    files_changed: List.optional(),
    decisions: List.optional(),
  }),
  readOnly: false,
  run(app, { project, role, conversation_id, summary, todos = [], files_changed = [], decisions = [] }, { cwd }) {
    const scope = writableScope(app, { project, role, cwd })
    appendToLedger(app.db, scope, {
      conversation_id: conversation_id || null,
      summary,
      todos,
      files_changed,
      decisions,
    })
    const total = ledgerLength(app.db, scope)
    return { text: `Added entry ${total} to the ledger of ${nameOf(scope)}.`, data: { ...scope, ledger_total: total } }
  },
})

export const contextTools: Tool[] = [saveHandoff, load, saveLedger]

export function contextReply(app: App, request: ScopeRequest, level: Level, offset?: number): Reply {
  const loaded = loadContext(app.db, resolveScope(app, request), level, offset)
  const more = loaded.next_offset !== null && `Older entries: session_load_context with offset ${loaded.next_offset}.`
  return { text: paragraphs(renderLoaded(loaded), more), data: { ...loaded }, record: true }
}

function writableScope(app: App, request: ScopeRequest): Scope {
  const scope = resolveScope(app, request)
  if (!app.exclusion.covers(scope.project, request.cwd)) return scope
  throw new HandshakeError(
    'FORBIDDEN',
    'Nothing is stored from this directory, because `capture.exclude` covers it.',
    'The user can take it out of config.toml.',
  )
}
