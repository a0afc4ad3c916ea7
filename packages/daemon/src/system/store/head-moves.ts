import type { Database } from './database.ts'

/** A commit is null where the branch does not exist. */
export interface BranchMove {
  branch: string
  from: string | null
  to: string | null
}

export function addHeadMove(db: Database, checkpoint: string, moved: BranchMove | null): void {
  db.run(
    'INSERT INTO head_moves (checkpoint, branch, from_commit, to_commit) VALUES (:checkpoint, :branch, :from, :to)',
    { checkpoint, branch: null, from: null, to: null, ...moved },
  )
}

/** Nothing unless HEAD was moved straight after this undo checkpoint was saved. */
export function headMoveAfter(db: Database, checkpoint: string): { moved: BranchMove | null } | undefined {
  const row = db.get<Omit<BranchMove, 'branch'> & { branch: string | null }>(
    'SELECT branch, from_commit AS "from", to_commit AS "to" FROM head_moves WHERE checkpoint = ?',
    checkpoint,
  )
  return row && { moved: row.branch === null ? null : { ...row, branch: row.branch } }
}
