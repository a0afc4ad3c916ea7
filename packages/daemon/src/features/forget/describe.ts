import { count } from '@handshake/core/count'
import type { Extent } from './forget.ts'

interface Contents extends Pick<Extent, 'checkpoints' | 'briefs'> {
  session: { messageCount: number }
  subagents: readonly unknown[]
  topics: readonly { path: string | null }[]
  contextSaves: number
  ledgerEntries: number
}

/** A line of amounts, and one for each memory file. */
export function whatGoes({
  session,
  subagents,
  checkpoints,
  briefs,
  topics,
  contextSaves,
  ledgerEntries,
}: Contents): string[] {
  const amounts = {
    message: session.messageCount,
    subagent: subagents.length,
    checkpoint: checkpoints,
    'saved brief': briefs.length,
    'topic handoff': topics.length,
    'context save': contextSaves,
    'ledger note': ledgerEntries,
  }
  const contents = Object.entries(amounts).flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []))
  return [
    contents.join(', ') || 'no messages',
    ...topics.flatMap(({ path }) => (path ? `${path}, with its lines in MEMORY.md and the daily log` : [])),
  ]
}

/** The files that may still hold its text. */
export function whatRemains({ transcript, setAside }: Pick<Extent, 'transcript' | 'setAside'>): string[] {
  return [
    ...(transcript ? [`The agent's own transcript is not touched: ${transcript}`] : []),
    ...setAside.map((folder) => `A damaged database that was set aside may hold it until you delete ${folder}`),
  ]
}
