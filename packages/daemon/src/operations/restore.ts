import { z } from 'zod'
import { requireAgent } from '../agents/index.ts'
import { MIN_BUDGET } from '../handoff/carry.ts'
import { restoreSession } from '../restore/restore.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { viewSession } from '../sessions/view.ts'
import { AbsolutePath, operation, Reference } from './operation.ts'

export const restore = operation({
  method: 'POST',
  summary: 'Make a session resumable in an agent, and give the command that resumes it',
  input: Reference.extend({
    agent: z.string(),
    budget: z.int().min(MIN_BUDGET, `give at least ${MIN_BUDGET} tokens`).optional(),
    brief: z.boolean().optional().describe('Start from the brief alone.'),
    redact: z.boolean().default(true),
    dryRun: z.boolean().optional(),
    dir: AbsolutePath.optional().describe("Where to carry on. Default: the session's own directory."),
    env: z
      .record(z.string(), z.string())
      .optional()
      .describe("The caller's PATH and the variables that locate the agent's files."),
  }),
  async run(app, { session: reference, cwd, agent: name, ...options }) {
    const agent = requireAgent(name)
    const session = await resolveSession(app, { session: reference, cwd })
    return { ...(await restoreSession(app, session, agent, options)), label: agent.label, source: viewSession(session) }
  },
})
