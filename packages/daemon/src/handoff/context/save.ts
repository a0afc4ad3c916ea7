import { randomBytes } from 'node:crypto'
import { HandshakeError } from '@handshake/core/errors'
import {
  type Context,
  emptyState,
  type Fields,
  fieldsOf,
  type LedgerEntry,
  type Scope,
  type State,
  type Version,
} from '../../model/context.ts'
import { secretsIn } from '../../system/redact/redact.ts'
import {
  addLedgerEntry,
  addVersion,
  addWriter,
  ledgerOf,
  liveVersion,
  versionNumbered,
} from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { bytesOf, ENTRIES_BY_LEVEL, viewContext } from './load.ts'
import { type MergeReport, merge, replace } from './merge.ts'
import { hasPlaceholder, withOriginals } from './placeholders.ts'

/** A context is always loaded whole, since a writer may remove only what it saw. So it has to fit one reply. */
const MAX_CONTEXT_BYTES = 20_000
const MAX_ENTRY_BYTES = 10_000

export interface SaveOptions {
  /** The session that saves. */
  writer?: string
  expectedVersion?: number
  disableMerge?: boolean
}

export interface Saved {
  context: Context
  /** Null unless the save was stale. */
  merge: (MergeReport & { base_version: number }) | null
}

export function saveContext(db: Database, scope: Scope, fields: Partial<Fields>, options: SaveOptions = {}): Saved {
  return db.transaction(() => {
    const live = liveVersion(db, scope)
    const current = live?.state ?? emptyState()
    const stale = staleBase(db, scope, live, options)
    const incoming = understood(db, scope, fields, stale?.state ?? current)
    const id = newId()
    addWriter(db, id, options.writer)
    if (!stale) {
      const state = replace(current, incoming, id)
      return { context: append(db, scope, live, { id, kind: 'save', base: null, state }), merge: null }
    }
    const { state, report } = merge(stale.state, current, incoming, id)
    return {
      context: append(db, scope, live, { id, kind: 'merge', base: stale.version, state }),
      merge: { base_version: stale.version, ...report },
    }
  })
}

/** Brings an old version back as a new one. */
export function checkoutContext(db: Database, scope: Scope, version: number): Context {
  return db.transaction(() => {
    const live = liveVersion(db, scope)
    const old = requireVersion(db, scope, version)
    const id = newId()
    const state = replace(live?.state ?? emptyState(), fieldsOf(old.state), id)
    return append(db, scope, live, { id, kind: 'checkout', base: version, state })
  })
}

export function appendToLedger(db: Database, scope: Scope, entry: LedgerEntry, writer?: string): void {
  requireFit('The ledger entry', entry, MAX_ENTRY_BYTES, 'Shorten it, or save it as several entries.')
  const id = newId()
  db.transaction(() => {
    addLedgerEntry(db, { ...scope, id, savedAt: Date.now(), entry })
    addWriter(db, id, writer)
  })
}

export function requireVersion(db: Database, scope: Scope, version: number): Version {
  const found = versionNumbered(db, scope, version)
  if (found) return found
  const live = liveVersion(db, scope)
  throw new HandshakeError(
    'CONTEXT_VERSION_UNKNOWN',
    `Version ${version} is unknown: the context of ${scope.project} (role ${scope.role}) ${live ? `is at version ${live.version}` : 'has never been saved'}.`,
    'Nothing was changed. Load the context, or see `handshake context history`.',
  )
}

/** The version that the writer saw, if others have saved since. */
function staleBase(
  db: Database,
  scope: Scope,
  live: Version | undefined,
  { expectedVersion, disableMerge }: SaveOptions,
): Version | undefined {
  const version = live?.version ?? 0
  if (expectedVersion === undefined || expectedVersion === version) return undefined
  const base = requireVersion(db, scope, expectedVersion)
  if (!disableMerge) return base
  throw new HandshakeError(
    'CONTEXT_CONFLICT',
    `Version conflict: the save expected version ${expectedVersion}, but the context is at version ${version}.`,
    'Nothing was changed. Load the context and save again, or allow merging.',
  )
}

/** To-dos are put on one line each, as they are shown, so that one that is copied back is the same item. */
function understood(db: Database, scope: Scope, fields: Partial<Fields>, seen: State): Partial<Fields> {
  const todos = fields.open_todos?.map((text) => text.replace(/\s+/g, ' ').trim()).filter(Boolean)
  const incoming = { ...fields, open_todos: todos }
  if (!hasPlaceholder(incoming)) return incoming
  return withOriginals(incoming, fieldsOf(seen), secretsIn(ledgerOf(db, scope, { limit: ENTRIES_BY_LEVEL.deep })))
}

function append(
  db: Database,
  scope: Scope,
  live: Version | undefined,
  change: Pick<Version, 'id' | 'kind' | 'base' | 'state'>,
): Context {
  requireFit('The context', fieldsOf(change.state), MAX_CONTEXT_BYTES, 'Shorten it, and put history in the ledger.')
  const version = { ...scope, ...change, version: (live?.version ?? 0) + 1, savedAt: Date.now() }
  addVersion(db, version)
  return viewContext(scope, version)
}

function requireFit(subject: string, value: unknown, limit: number, remedy: string): void {
  const bytes = bytesOf(value)
  if (bytes > limit)
    throw new HandshakeError(
      'TOO_LARGE',
      `${subject} would take ${bytes} bytes, and at most ${limit} are kept.`,
      `Nothing was changed. ${remedy}`,
    )
}

function newId(): string {
  return randomBytes(8).toString('hex')
}
