import { z } from 'zod'
import { type RewindNeeds, rewindTo } from '../../features/rewind/rewind.ts'
import { resolveCheckpoint } from '../../history/checkpoints/resolve.ts'
import { AbsolutePath, Flag, operation } from './operation.ts'

export const rewind = operation({
  method: 'POST',
  summary: 'Put the files and the index back as they were at a checkpoint, after saving the present',
  input: z.object({
    checkpoint: z.string().describe('An id, a unique prefix or a title.'),
    dir: AbsolutePath.optional().describe('A directory of the worktree to rewind. Default: where it was taken.'),
    cwd: AbsolutePath.optional().describe(
      "The caller's directory, where another machine's project is looked for first.",
    ),
    dryRun: Flag.optional().describe('Only say what would change.'),
  }),
  run: (needs: RewindNeeds, { checkpoint, ...options }) =>
    rewindTo(needs, resolveCheckpoint(needs.db, checkpoint), options),
})
