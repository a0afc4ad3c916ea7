import { type Context, type DatedEntry, emptyState, fieldsOf, type Scope, type Version } from '../../model/context.ts'
import { isoTime } from '../../model/time.ts'
import { projectOf } from '../../system/git/project.ts'
import { ledgerLength, ledgerOf, liveVersion, rolesOf } from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { storedAs } from './scope.ts'

export const LEVELS = ['quick', 'standard', 'deep'] as const

export type Level = (typeof LEVELS)[number]

export const ENTRIES_BY_LEVEL: Record<Level, number> = { quick: 0, standard: 5, deep: 50 }

const LEDGER_PAGE_BYTES = 10_000
const ROLES_SHOWN = 20

export interface Loaded extends Context {
  /** Newest first. */
  ledger: DatedEntry[]
  ledger_total: number
  /** Where older entries go on, if there are any. */
  next_offset: number | null
  other_roles: string[]
}

/** The live context of a directory's project, if it holds anything. Without a role, that of the role which saved last. */
export function contextOf(db: Database, projectPath: string, role?: string): Context | undefined {
  const project = projectOf(projectPath)
  const stored = storedAs(db, project)
  const live = (role === undefined ? rolesOf(db, stored) : [role.toLowerCase()])
    .flatMap((each) => liveVersion(db, { project: stored, role: each }) ?? [])
    .find(({ state }) => Object.values(state).some(({ length }) => length > 0))
  return live && viewContext({ project, role: live.role }, live)
}

export function loadContext(db: Database, scope: Scope, level: Level, offset = 0): Loaded {
  const ledger: DatedEntry[] = []
  for (const { savedAt, entry } of ledgerOf(db, scope, { limit: ENTRIES_BY_LEVEL[level], offset })) {
    const dated = { saved_at: isoTime(savedAt), ...entry }
    if (ledger.length > 0 && bytesOf([...ledger, dated]) > LEDGER_PAGE_BYTES) break
    ledger.push(dated)
  }
  const total = ledgerLength(db, scope)
  const end = offset + ledger.length
  return {
    ...viewContext(scope, liveVersion(db, scope)),
    ledger,
    ledger_total: total,
    next_offset: ledger.length > 0 && end < total ? end : null,
    other_roles: rolesOf(db, scope.project)
      .filter((role) => role !== scope.role)
      .slice(0, ROLES_SHOWN),
  }
}

export function viewContext({ project, role }: Scope, version: Version | undefined): Context {
  return {
    project,
    role,
    version: version?.version ?? 0,
    saved_at: version ? isoTime(version.savedAt) : null,
    ...fieldsOf(version?.state ?? emptyState()),
  }
}

/** The size of a value as it is sent. */
export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value))
}
