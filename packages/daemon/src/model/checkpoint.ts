/** After a response, before a prompt, on request, before a rewind, or for a push or an export. */
export type CheckpointKind = 'response' | 'prompt' | 'manual' | 'undo' | 'push'

/** What a person or an agent wrote about a moment. */
export interface CheckpointNotes {
  title: string | null
  summary: string | null
  decisions: string[] | null
}

/** A position in a session, with the state of its worktree at that moment. */
export interface Checkpoint extends CheckpointNotes {
  id: string
  session: string
  kind: CheckpointKind
  /** The session's head message, or null before its first. */
  head: number | null
  /** Epoch milliseconds. */
  createdAt: number
  /** The id of the snapshot. Without one, `problem` says why. */
  snapshot: string | null
  problem: string | null
}

export function isAutomatic(kind: CheckpointKind): boolean {
  return kind === 'response' || kind === 'prompt'
}
