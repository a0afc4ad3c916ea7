import { isAbsolute } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import { NOTHING_BESIDE, notesBeside } from '../../handoff/context/beside.ts'
import { LedgerInput, LevelInput, SaveInput, ScopeInput } from '../../handoff/context/input.ts'
import { loadContext, viewContext } from '../../handoff/context/load.ts'
import { renderLoaded, renderSaved } from '../../handoff/context/render.ts'
import { appendToLedger, checkoutContext, requireVersion, saveContext } from '../../handoff/context/save.ts'
import { resolveScope, type ScopeNeeds, type ScopeRequest } from '../../handoff/context/scope.ts'
import { readEdits, type TopicNeeds } from '../../handoff/topics/read-edits.ts'
import type { Scope } from '../../model/context.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { contextProjects, ledgerLength, versionsOf } from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { AbsolutePath, Count, operation } from './operation.ts'

const cwd = AbsolutePath.optional().describe('A directory of the project.')
const writer = z.string().optional().describe('The id of the session that saves. Forgetting it erases what it saved.')
const Request = ScopeInput.extend({ cwd })

interface WritingNeeds extends ScopeNeeds {
  exclusion: Exclusion
}

export const context = operation({
  method: 'GET',
  summary: "A project's context, with recent ledger entries",
  input: Request.extend({
    version: Count.optional().describe('Default: the live one.'),
    level: LevelInput,
    offset: Count.default(0).describe('Ledger entries to skip.'),
  }),
  run(needs: ScopeNeeds & TopicNeeds, { version, level, offset, ...request }) {
    const scope = resolveScope(needs, request)
    const old = version === undefined ? undefined : viewContext(scope, requireVersion(needs.db, scope, version))
    const loaded = { ...loadContext(needs.db, scope, level, offset), ...old }
    if (isAbsolute(scope.project)) readEdits(needs, scope.project)
    const beside = old || offset > 0 ? NOTHING_BESIDE : notesBeside(needs.db, loaded, isRoleNamed(needs, request))
    return { context: loaded, text: renderLoaded(loaded, beside) }
  },
})

export const contextHistory = operation({
  method: 'GET',
  summary: "The versions of a project's context, newest first",
  input: Request.extend({ limit: Count.max(1000).default(20), offset: Count.default(0) }),
  run(needs: ScopeNeeds, { limit, offset, ...request }) {
    const scope = resolveScope(needs, request)
    return versionsOf(needs.db, scope, { limit, offset }).map((version) => ({
      ...viewContext(scope, version),
      kind: version.kind,
      base_version: version.base,
    }))
  },
})

export const contextCheckout = operation({
  method: 'POST',
  summary: "Bring an old version of a project's context back as a new one",
  input: Request.extend({ version: Count }),
  run: (needs: ScopeNeeds, { version, ...request }) => checkoutContext(needs.db, resolveScope(needs, request), version),
})

export const contextProjectList = operation({
  method: 'GET',
  summary: 'List the projects that have a context',
  input: z.object({}),
  run: ({ db }: { db: Database }) => contextProjects(db),
})

export const contextSave = operation({
  method: 'POST',
  summary: "Save a project's context, merging what others have saved since",
  input: SaveInput.extend({ cwd, writer }),
  run(needs: WritingNeeds, { project, role, cwd, writer, expected_version, disable_merge, ...fields }) {
    const scope = writableScope(needs, { project, role, cwd })
    const saved = saveContext(needs.db, scope, fields, {
      writer,
      expectedVersion: expected_version,
      disableMerge: disable_merge,
    })
    return { context: saved.context, merge: saved.merge, text: renderSaved(saved) }
  },
})

export const ledgerAppend = operation({
  method: 'POST',
  summary: "Add an entry to a project's ledger",
  input: LedgerInput.extend({ cwd, writer }),
  run(needs: WritingNeeds, { conversation_id, summary, todos = [], files_changed = [], decisions = [], ...request }) {
    const scope = writableScope(needs, request)
    const entry = { conversation_id: conversation_id || null, summary, todos, files_changed, decisions }
    appendToLedger(needs.db, scope, entry, request.writer)
    return { ...scope, ledger_total: ledgerLength(needs.db, scope) }
  },
})

function isRoleNamed({ config }: ScopeNeeds, { role }: ScopeRequest): boolean {
  return !!role && role.toLowerCase() !== config().context.default_role.toLowerCase()
}

function writableScope(needs: WritingNeeds, request: ScopeRequest): Scope {
  const scope = resolveScope(needs, request)
  if (!needs.exclusion.covers(scope.project, request.cwd)) return scope
  throw new HandshakeError(
    'FORBIDDEN',
    'Nothing is stored from this directory, because `capture.exclude` covers it.',
    'The user can take it out of config.toml.',
  )
}
