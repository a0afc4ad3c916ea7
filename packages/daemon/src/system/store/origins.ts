import { Identity, Origin } from '../../model/identity.ts'
import { projectOf } from '../git/project.ts'
import type { Database } from './database.ts'

export interface KeptOrigin {
  origin: Origin
  /** The hash of a blob. */
  bundle: string | null
}

/** With the root of its project's clone on this machine, once that is known. */
export type FoundOrigin = KeptOrigin & { found: string | null }

/** Marks a session as another machine's. Without a new bundle, the last one stays: earlier checkpoints may need it. */
export function keepOrigin(db: Database, session: string, { origin, bundle }: KeptOrigin): void {
  db.run(
    `INSERT INTO origins (session, origin, bundle) VALUES (:session, :origin, :bundle)
     ON CONFLICT DO UPDATE SET origin = :origin, bundle = coalesce(:bundle, bundle)`,
    { session, origin: JSON.stringify(Origin.parse(origin)), bundle },
  )
  // A directory here that has the recorded path may be any project's.
  const found = keptOrigin(db, session)?.found
  db.run('UPDATE sessions SET project = ? WHERE id = ?', found ? projectOf(found) : null, session)
}

export function keptOrigin(db: Database, session: string): FoundOrigin | undefined {
  const row = db.get<{ origin: string; bundle: string | null; found: string | null }>(
    'SELECT origin, bundle, found FROM origins WHERE session = ?',
    session,
  )
  return row && { ...row, origin: Origin.parse(JSON.parse(row.origin)) }
}

/** The origins of the sessions that do not count as a project's here yet. */
export function unplacedOrigins(db: Database): Origin[] {
  const texts = db.column<string>('SELECT DISTINCT origin FROM origins WHERE found IS NULL')
  return texts.map((text) => Origin.parse(JSON.parse(text)))
}

/** Makes one session a project's, and with it those of the same origin that have none yet. */
export function placeSessions(db: Database, origin: Origin, root: string, session: string | null = null): void {
  const project = projectOf(root)
  db.transaction(() => {
    const ids = db.column<string>(
      `UPDATE origins SET found = :root
       WHERE session = :session OR (found IS NULL AND origin = :origin)
       RETURNING session`,
      { root, session, origin: JSON.stringify(origin) },
    )
    for (const id of ids) db.run('UPDATE sessions SET project = ? WHERE id = ?', project, id)
  })
}

export function rememberedIdentity(db: Database, stamp: string): Identity | undefined {
  const text = db.value<string>('SELECT identity FROM identities WHERE stamp = ?', stamp)
  return text === undefined ? undefined : Identity.parse(JSON.parse(text))
}

export function rememberIdentity(db: Database, stamp: string, identity: Identity): void {
  db.run('INSERT OR REPLACE INTO identities (stamp, identity) VALUES (?, ?)', stamp, JSON.stringify(identity))
}
