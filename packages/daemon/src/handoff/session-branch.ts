import type { Session } from '../model/session.ts'
import { oneLine } from '../model/text.ts'
import type { GitState } from './handoff.ts'

type OnBranch = Pick<GitState, 'branch'>

/** The branch that a session last worked on. Its snapshot knows best: some agents record only the one they began on. */
export function branchOf(session: Session, snapshot?: OnBranch | null): string | null {
  const branch = snapshot ? snapshot.branch : session.branch
  // Claude Code's word for none.
  return branch === 'HEAD' ? null : (branch ?? null)
}

export function branchWarnings(worked: string | null, now: OnBranch | null): string[] {
  if (!worked || !now || worked === now.branch) return []
  const here = now.branch ? oneLine(now.branch, 120) : 'a detached HEAD'
  return [
    `The session worked on the branch ${oneLine(worked, 120)}, but this directory is on ${here}. Switch first if its work is not here.`,
  ]
}
