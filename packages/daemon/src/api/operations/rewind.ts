import { z } from 'zod'
import { sessionsOpenIn } from '../../features/rewind/open-sessions.ts'
import { type RewindNeeds, rewindTo } from '../../features/rewind/rewind.ts'
import { tellOfRewind } from '../../features/rewind/tell.ts'
import type { PendingHints } from '../../handoff/pending-hints.ts'
import { resolveCheckpoint } from '../../history/checkpoints/resolve.ts'
import { adoptSessions } from '../../history/imported-projects/locate.ts'
import { AbsolutePath, Flag, operation } from './operation.ts'

export const rewind = operation({
  method: 'POST',
  summary: 'Put the files and the index back as they were at a checkpoint, after saving the present',
  input: z.object({
    checkpoint: z.string().describe('An id, or a unique prefix or a title in the project of `cwd` or `dir`.'),
    dir: AbsolutePath.optional().describe('A directory of the worktree to rewind. Default: where it was taken.'),
    cwd: AbsolutePath.optional().describe(
      "The caller's directory, where another machine's project is looked for first.",
    ),
    dryRun: Flag.optional().describe('Only say what would change.'),
    fingerprint: z.string().optional().describe('That of a dry run: refuse if the files have changed since.'),
  }),
  async run(needs: RewindNeeds & { notes: PendingHints }, { checkpoint: reference, ...options }) {
    const { cwd, dir } = options
    for (const directory of [cwd, dir]) if (directory) await adoptSessions(needs, directory)
    const checkpoint = resolveCheckpoint(needs.db, reference, { cwd, dir, writesFiles: true })
    const rewinding = await rewindTo(needs, checkpoint, options)
    const deed = `The user ran \`handshake rewind\`, which put files back as they were at checkpoint ${checkpoint.id}.`
    if (!options.dryRun)
      tellOfRewind(needs.notes, sessionsOpenIn(needs.db, rewinding.root, rewinding.changes), deed, rewinding)
    return rewinding
  },
})
