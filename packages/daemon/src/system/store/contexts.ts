import type { LedgerEntry, Scope, State, Version } from '../../model/context.ts'
import type { Database } from './database.ts'

type Row = Omit<Version, 'state'> & { state: string }

type LedgerRow = Scope & { id: string; savedAt: number; entry: LedgerEntry }

export interface Page {
  limit: number
  offset?: number
}

const SELECT_VERSIONS = `
  SELECT project, role, version, id, saved_at AS savedAt, kind, base, state
  FROM context_versions`

const IN_LEDGER = `project = ? AND role = ? AND entry ->> 'summary' <> ''`

function fromRow(row: Row): Version {
  return { ...row, state: JSON.parse(row.state) }
}

export function addVersion(db: Database, version: Version): void {
  db.run(
    `INSERT INTO context_versions (project, role, version, id, saved_at, kind, base, state)
     VALUES (:project, :role, :version, :id, :savedAt, :kind, :base, :state)`,
    { ...version, state: JSON.stringify(version.state) },
  )
}

/** Newest first. */
export function versionsOf(db: Database, { project, role }: Scope, { limit, offset = 0 }: Page): Version[] {
  const sql = `${SELECT_VERSIONS} WHERE project = ? AND role = ? ORDER BY version DESC LIMIT ? OFFSET ?`
  return db.all<Row>(sql, project, role, limit, offset).map(fromRow)
}

export function liveVersion(db: Database, scope: Scope): Version | undefined {
  return versionsOf(db, scope, { limit: 1 })[0]
}

export function versionNumbered(db: Database, { project, role }: Scope, version: number): Version | undefined {
  const row = db.get<Row>(`${SELECT_VERSIONS} WHERE project = ? AND role = ? AND version = ?`, project, role, version)
  return row && fromRow(row)
}

/** The roles that have a context in a project, the latest to save first. */
export function rolesOf(db: Database, project: string): string[] {
  return db.column(
    'SELECT role FROM context_versions WHERE project = ? GROUP BY role ORDER BY max(rowid) DESC',
    project,
  )
}

export function addLedgerEntry(db: Database, row: LedgerRow): void {
  db.run(
    `INSERT INTO context_ledger (id, project, role, saved_at, entry)
     VALUES (:id, :project, :role, :savedAt, :entry)`,
    { ...row, entry: JSON.stringify(row.entry) },
  )
}

function selectLedger(db: Database, clauses: string, ...parameters: unknown[]): LedgerRow[] {
  const sql = `SELECT id, project, role, saved_at AS savedAt, entry FROM context_ledger ${clauses}`
  const rows = db.all<Omit<LedgerRow, 'entry'> & { entry: string }>(sql, ...parameters)
  return rows.map((row) => ({ ...row, entry: JSON.parse(row.entry) }))
}

/** Newest first. */
export function ledgerOf(db: Database, { project, role }: Scope, { limit, offset = 0 }: Page): LedgerRow[] {
  const clauses = `WHERE ${IN_LEDGER} ORDER BY sequence DESC LIMIT ? OFFSET ?`
  return selectLedger(db, clauses, project, role, limit, offset)
}

export function ledgerLength(db: Database, { project, role }: Scope): number {
  return db.value(`SELECT count(*) FROM context_ledger WHERE ${IN_LEDGER}`, project, role) ?? 0
}

/** The projects that have a context or a ledger. */
export function contextProjects(db: Database): string[] {
  return db.column('SELECT project FROM context_versions UNION SELECT project FROM context_ledger')
}

export function renameProject(db: Database, from: string, to: string): void {
  db.transaction(() => {
    db.run('UPDATE context_versions SET project = ? WHERE project = ?', to, from)
    db.run('UPDATE context_ledger SET project = ? WHERE project = ?', to, from)
  })
}

/** Every project's, in the order they were added here, apart from the first few. Neither table ever loses a row. */
export function versionsAfter(db: Database, count: number): Version[] {
  return db.all<Row>(`${SELECT_VERSIONS} ORDER BY rowid LIMIT -1 OFFSET ?`, count).map(fromRow)
}

export function ledgerAfter(db: Database, count: number): LedgerRow[] {
  return selectLedger(db, 'ORDER BY sequence LIMIT -1 OFFSET ?', count)
}

export function hasLedgerEntry(db: Database, id: string): boolean {
  return db.get('SELECT 1 FROM context_ledger WHERE id = ?', id) !== undefined
}

export function setState(db: Database, { project, role, version }: Version, state: State): void {
  const sql = 'UPDATE context_versions SET state = ? WHERE project = ? AND role = ? AND version = ?'
  db.run(sql, JSON.stringify(state), project, role, version)
}

/** Its id stays, so that a pull does not bring it back. Only such an entry has no summary. */
export function blankLedgerEntry(db: Database, id: string): void {
  const blank: LedgerEntry = { conversation_id: null, summary: '', todos: [], files_changed: [], decisions: [] }
  db.run('UPDATE context_ledger SET entry = ? WHERE id = ?', JSON.stringify(blank), id)
}

/** Notes which session made a version or a ledger entry, unless it has been forgotten since. */
export function addWriter(db: Database, id: string, session: string | undefined): void {
  db.run('INSERT INTO context_writers (session, id) SELECT id, ? FROM sessions WHERE id = ?', id, session ?? null)
}

/** Session ids, by the id of what they saved. */
export function writersOfSaves(db: Database): Map<string, string> {
  return new Map(db.tuples<[string, string]>('SELECT id, session FROM context_writers'))
}

export function versionIds(db: Database): string[] {
  return db.column('SELECT id FROM context_versions')
}

/** Oldest first. */
export function ledgerIn(db: Database, project: string): LedgerRow[] {
  return selectLedger(db, 'WHERE project = ? ORDER BY sequence', project)
}

/** By the id of a version or a ledger entry, the session that saved it. */
export function contextWriters(db: Database): Map<string, string> {
  return new Map(db.tuples<[string, string]>('SELECT id, session FROM context_writers'))
}
