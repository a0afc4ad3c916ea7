import { z } from 'zod'
import type { ChainRecord, SideRecord } from './schema.ts'

export const Place = z.object({
  /** The session's directory has been stated. */
  isKnown: z.boolean().default(false),
  /** Where it goes back to from its worktree. */
  left: z.string().optional(),
})
type Place = z.infer<typeof Place>

/** Records follow the shell's `cd`, but a session belongs where it was started, until Claude Code moves it. */
export function directoryAt(place: Place, { cwd, toolUseResult: made }: ChainRecord): string | undefined {
  // A subagent's result names its own worktree, and has no message.
  if (made?.worktreePath && made.message && !made.agentId)
    return movedTo(place, made.action ? (made.restoredCwd ?? made.originalCwd) : made.worktreePath)
  return place.isKnown ? undefined : movedTo(place, cwd)
}

export function directoryAfter(
  place: Place,
  record: Extract<SideRecord, { type: 'relocated' | 'worktree-state' }>,
): string | undefined {
  const { left } = place
  if (record.type === 'relocated') {
    if (record.relocatedCwd === left) place.left = undefined
    return movedTo(place, record.relocatedCwd)
  }
  place.left = record.worktreeSession?.originalCwd
  return movedTo(place, record.worktreeSession ? record.worktreeSession.worktreePath : left)
}

function movedTo(place: Place, directory: string | undefined): string | undefined {
  place.isKnown ||= Boolean(directory)
  return directory
}
