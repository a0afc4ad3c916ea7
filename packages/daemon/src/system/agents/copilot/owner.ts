import { z } from 'zod'
import type { Envelope } from './schema.ts'

/** Whose events a reader reads: a subagent's, if the `session.start` that `pull` gave it names one. */
export const Owner = z.object({ agentId: z.string().optional() })

/** May change `owner`. */
export function isOwn(owner: z.infer<typeof Owner>, { type, agentId, data }: z.infer<typeof Envelope>): boolean {
  if (type === 'session.start' && agentId) owner.agentId = agentId
  return agentId === owner.agentId && (agentId !== undefined || !data?.parentToolCallId)
}
