import type { Database } from './database.ts'

/** A session's name, or whether it is pinned or archived. The later change of each wins across machines. */
export type Label = 'name' | 'shelf'

export interface LabelChange {
  session: string
  label: Label
  changedAt: number
  /** 1 if it was made on another machine. */
  received: number
}

/** A change made here counts as later than any that is known, whatever the clocks say. */
export function noteLabelChange(db: Database, session: string, label: Label): void {
  db.run(
    `INSERT INTO label_changes VALUES (:session, :label, :now, 0)
     ON CONFLICT DO UPDATE SET changed_at = max(:now, changed_at + 1), received = 0`,
    { session, label, now: Date.now() },
  )
}

/** Says whether it is later than what is here, and so has to be carried out. */
export function receiveLabelChange(db: Database, session: string, label: Label, changedAt: number): boolean {
  const { changes } = db.run(
    `INSERT INTO label_changes VALUES (:session, :label, :changedAt, 1)
     ON CONFLICT DO UPDATE SET changed_at = :changedAt, received = 1 WHERE changed_at < :changedAt`,
    { session, label, changedAt },
  )
  return changes > 0
}

export function labelChanges(db: Database): LabelChange[] {
  return db.all('SELECT session, label, changed_at AS changedAt, received FROM label_changes')
}
