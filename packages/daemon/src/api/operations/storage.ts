import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { maxBytesOf } from '../../features/storage/bound.ts'
import { databaseBytes, homeBytes } from '../../features/storage/report.ts'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { usedBytes } from '../../system/store/thinning.ts'
import type { JobRunner } from '../jobs.ts'
import { operation } from './operation.ts'

interface Needs {
  db: Database
  home: Home
  jobs: JobRunner
  config(): Config
}

export const storage = operation({
  method: 'GET',
  summary: 'What takes the space, by kind and by project',
  input: z.object({}),
  run: ({ jobs, config }: Needs) => jobs.run('storage', config().snapshots),
})

export const storageTotal = operation({
  method: 'GET',
  summary: 'The space that the home takes, and whether the snapshots that must stay exceed their bound',
  input: z.object({}),
  async run({ db, home, jobs, config }: Needs) {
    const rules = config().snapshots
    const maxBytes = maxBytesOf(rules)
    const protectedExceeds = usedBytes(db) > maxBytes && (await jobs.run('bound', rules)).protectedExceeds
    return { total: homeBytes(home), snapshots: { maxBytes, protectedExceeds } }
  },
})

export const pruneStorage = operation({
  method: 'POST',
  summary: "Apply the snapshots' retention and bound now, compact quiet sessions, and give the space back to the disk",
  input: z.strictObject({}),
  async run({ home, jobs, config }: Needs) {
    const rules = config().snapshots
    const before = databaseBytes(home)
    // Compacting needs some room, so on a nearly full disk it may fail where pruning helps.
    const [compaction] = await Promise.allSettled([jobs.run('compact', null)])
    const { aged, evicted } = await jobs.run('prune', { rules, thorough: true })
    if (compaction.status === 'rejected') throw compaction.reason
    const pruned = { aged, evicted, freedBytes: Math.max(0, before - databaseBytes(home)) }
    return { ...(await jobs.run('storage', rules)), pruned }
  },
})
