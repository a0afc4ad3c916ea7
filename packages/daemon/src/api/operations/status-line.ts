import { z } from 'zod'
import { allowanceOf, viewAllowance } from '../../history/usage/allowance.ts'
import { agents } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { raiseWindows } from '../../system/store/limits.ts'
import { countWaiting } from '../../system/store/session-queries.ts'
import { operation } from './operation.ts'

export const statusLine = operation({
  method: 'POST',
  summary: "Record the use that an agent passed to its status line, and give each agent's allowance",
  input: z.object({ input: z.unknown().optional().describe('The JSON that the agent gave the command.') }),
  run: ({ db }: { db: Database }, { input }) =>
    db.lock.whenFree(() => {
      for (const { name, statusLineWindows } of agents) raiseWindows(db, name, statusLineWindows?.(input) ?? [])
      return {
        agents: agents.map(({ name }) => ({ agent: name, ...viewAllowance(allowanceOf(db, name)) })),
        waiting: countWaiting(db),
      }
    }),
})
