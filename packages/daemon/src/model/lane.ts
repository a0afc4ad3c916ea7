/** A named run of an agent that Handshake started. */
export interface Lane {
  /** The id of the lane's own session, which holds its tags and stands for it until its agent has said something. */
  id: string
  name: string
  tool: string
  mode: string | null
  branch: string | null
  /** Null when it runs in the directory that it was given. */
  worktree: string | null
  createdAt: number
  endedAt: number | null
}

/** Where a lane began. */
export interface LaneBase {
  /** A commit. */
  start: string
  /** The branch that it was started from, which its work is meant for. Null for a detached HEAD. */
  target: string | null
}
