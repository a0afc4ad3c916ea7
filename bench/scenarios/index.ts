import { exportSession } from './export.ts'
import { failover } from './failover.ts'
import { firstImport } from './first-import.ts'
import { forget } from './forget.ts'
import { growth } from './growth.ts'
import { hook } from './hook.ts'
import { idle } from './idle.ts'
import { jobs } from './jobs.ts'
import { list } from './list.ts'
import { listImporting } from './list-importing.ts'
import { mcp } from './mcp.ts'
import { page } from './page.ts'
import { restore } from './restore.ts'
import { restoreAgents } from './restore-agents.ts'
import { save } from './save.ts'
import type { Scenario } from './scenario.ts'
import { search } from './search.ts'
import { size } from './size.ts'
import { snapshot } from './snapshot.ts'
import { status } from './status.ts'
import { sync } from './sync.ts'
import { tenfold } from './tenfold.ts'
import { usage } from './usage.ts'

/** They run in this order, so that `idle` meets the daemon that did the import. */
export const scenarios: Record<string, Scenario> = {
  'list-importing': listImporting,
  import: firstImport,
  size,
  idle,
  hook,
  list,
  mcp,
  usage,
  search,
  save,
  export: exportSession,
  restore,
  'restore-agents': restoreAgents,
  failover,
  jobs,
  status,
  snapshot,
  growth,
  sync,
  forget,
  page,
  tenfold,
}
