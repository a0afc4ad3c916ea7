import { z } from 'zod'
import { type RestoreNeeds, restoreSession } from '../../features/restore/restore.ts'
import { MIN_BUDGET } from '../../handoff/carry/carry.ts'
import { resolveMoment } from '../../history/checkpoints/resolve.ts'
import type { LookupNeeds } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { AbsolutePath, operation, Reference } from './operation.ts'

export const restore = operation({
  method: 'POST',
  summary: 'Make a session resumable in an agent, and give the command that resumes it',
  input: Reference.extend({
    agent: z.string(),
    at: z.string().optional().describe('Carry the conversation only up to this checkpoint.'),
    worktree: AbsolutePath.optional().describe("Build the checkpoint's files in a new git worktree here."),
    budget: z.int().min(MIN_BUDGET, `give at least ${MIN_BUDGET} tokens`).optional(),
    brief: z.boolean().optional().describe('Start from the brief alone.'),
    redact: z.boolean().default(true),
    dryRun: z.boolean().optional(),
    launches: z
      .boolean()
      .optional()
      .describe('The caller runs the command at once, so the agent need not be asked whether it knows the session.'),
    dir: AbsolutePath.optional().describe("Where to carry on. Default: the session's own directory."),
    env: z
      .record(z.string(), z.string())
      .optional()
      .describe("The caller's PATH and the variables that locate the agent's files."),
  }),
  async run(needs: LookupNeeds & RestoreNeeds, { session: reference, cwd, agent: name, at: moment, ...options }) {
    const agent = requireAgent(name)
    const { session, checkpoint: at } = await resolveMoment(needs, { session: reference, cwd }, moment)
    return {
      ...(await restoreSession(needs, session, agent, { ...options, cwd, at })),
      label: agent.label,
      source: viewSession(session),
    }
  },
})
