import { sumOf, type Tokens } from '../../model/tokens.ts'
import type { Zone } from '../../model/zone.ts'
import { agents } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { type Spending, spendingBy, spendingByDay, titlesOf } from '../../system/store/token-queries.ts'
import { MICROS } from '../../system/store/tokens.ts'
import { allowanceOf, viewAllowance, viewWindows, type WindowView } from './allowance.ts'

export const GROUPINGS = ['day', 'agent', 'model', 'project', 'session'] as const

export interface UsageQuery extends Zone {
  by: (typeof GROUPINGS)[number]
  since?: number
  /** Only so many rows. */
  limit?: number
  /** Gives each row its `shares`. */
  shares?: boolean
}

export interface Total {
  tokens: Tokens
  /** In dollars: the sum of what agents recorded, or null where none did. */
  cost: number | null
}

export interface AgentUsage extends Total {
  agent: string
  limited: boolean
  resetsAt: string | null
  usedPercent: number | null
  windows: WindowView[]
}

export interface UsageRow extends Total {
  /** A date, an agent, a model, a project's path or a session's id. */
  key: string | null
  /** Only of a session. */
  title?: string | null
  agents: string[]
  /** Only when asked for: each of those agents' part of the row. */
  shares?: (Total & { agent: string })[]
}

export interface Usage {
  agents: AgentUsage[]
  /** The newest day first, or else the most tokens. */
  rows: UsageRow[]
  /** Only with a `limit`: how many rows it left out. */
  more?: number
  /** How many sessions are still to be derived again, and may be missing from the counts. */
  deriving: number
}

export function usageOf(db: Database, query: UsageQuery): Omit<Usage, 'deriving'> {
  const { by, since = 0, limit, shares } = query
  const totals = spendingBy(db, 'agent', since)
  const spenders = totals.map(({ agent }) => agent)
  const { spending, days } =
    by === 'day'
      ? spendingByDay(db, spenders, { ...query, since })
      : { spending: spendingBy(db, by, since), days: undefined }
  const groups = new Map<string | null, Spending[]>()
  for (const each of spending) if (!groups.get(each.key)?.push(each)) groups.set(each.key, [each])
  const all = [...groups].map(([key, group]): UsageRow => {
    const agents = [...new Set(group.map(({ agent }) => agent))].sort()
    return {
      key,
      agents,
      ...totalOf(group),
      ...(shares && { shares: agents.map((agent) => ({ agent, ...shareOf(agent, group) })) }),
    }
  })
  all.sort((a, b) => (by === 'day' ? (String(a.key) < String(b.key) ? 1 : -1) : sumOf(b.tokens) - sumOf(a.tokens)))
  const rows = all.slice(0, limit)
  const titles =
    by === 'session'
      ? titlesOf(
          db,
          rows.map(({ key }) => key),
        )
      : undefined

  return {
    agents: agents.map(({ name: agent }) => ({
      agent,
      ...viewAllowance(allowanceOf(db, agent)),
      windows: viewWindows(db, agent),
      ...shareOf(agent, totals),
    })),
    rows: rows.map(({ key, ...row }) => ({ key, title: titles?.get(key), ...row })),
    ...(limit !== undefined && { more: (days ?? all.length) - rows.length }),
  }
}

function shareOf(agent: string, spending: readonly Spending[]): Total {
  return totalOf(spending.filter((each) => each.agent === agent))
}

function totalOf(spending: readonly Spending[]): Total {
  const tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  let micros = 0
  for (const each of spending) {
    tokens.input += each.input
    tokens.output += each.output
    tokens.cacheRead += each.cacheRead
    tokens.cacheWrite += each.cacheWrite
    micros += each.micros
  }
  return { tokens, cost: micros > 0 ? micros / MICROS : null }
}
