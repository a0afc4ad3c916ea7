import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import type { Capture } from '../../history/capture/capture.ts'
import { findDenials } from '../../history/checkpoints/denials.ts'
import { isoTime } from '../../model/time.ts'
import { agents } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { DAMAGED_KIND, GAP_KIND, OVERSIZED_KIND, savingRecord, TOO_DEEP_KIND } from '../../system/store/health.ts'
import { recoveriesIn } from '../../system/store/recovery-reports.ts'
import { countSessions } from '../../system/store/session-queries.ts'
import type { JobRunner } from '../jobs.ts'
import { operation } from './operation.ts'

export const sync = operation({
  method: 'POST',
  summary: 'Save everything that is on disk, and answer when that is done',
  input: z.object({}),
  async run({ db, capture }: { db: Database; capture: Capture }) {
    await capture.sync()
    const stalls = capture.stalls()
    return { sessions: countSessions(db), failures: capture.failures(), ...(stalls.length > 0 && { stalls }) }
  },
})

export const importProgress = operation({
  method: 'GET',
  summary: 'Say how far saving has got',
  input: z.object({}),
  run: ({ capture }: { capture: Capture }) => capture.progress(),
})

export const runningJobs = operation({
  method: 'GET',
  summary: 'List the heavy work that is under way, oldest first',
  input: z.object({}),
  run: ({ jobs }: { jobs: JobRunner }) => jobs.running(),
})

export const recoveries = operation({
  method: 'GET',
  summary: 'List the damaged databases that were set aside, and what was recovered from each',
  input: z.object({}),
  run: ({ home }: { home: Home }) => recoveriesIn(home),
})

export const denials = operation({
  method: 'GET',
  summary: "List recent sessions' directories that the daemon is not allowed to read",
  input: z.object({}),
  run: ({ db, env }: { db: Database; env: Environment }) => findDenials(db, env),
})

export const agentsHealth = operation({
  method: 'GET',
  summary: 'Say how saving goes for each agent',
  input: z.object({}),
  async run({ db, capture }: { db: Database; capture: Capture }) {
    await capture.current()
    const stalls = capture.stalls()
    return agents.map(({ name, label, testedVersions }) => {
      const cause = stalls.find(({ agent }) => agent === name)?.cause
      const { sessions, lastSavedAt, lastHookAt, skipped, latestNotUnderstood } = savingRecord(db, name)
      const countOf = (wanted: string): number => skipped.find(({ kind }) => kind === wanted)?.count ?? 0
      const damagedRecords = countOf(DAMAGED_KIND)
      const oversizedRecords = countOf(OVERSIZED_KIND) + countOf(TOO_DEEP_KIND)
      const gaps = countOf(GAP_KIND)
      return {
        name,
        label,
        sessions,
        lastSavedAt: lastSavedAt === null ? null : isoTime(lastSavedAt),
        lastHookAt: lastHookAt === null ? null : isoTime(lastHookAt),
        /** Sources that are waiting to be saved. */
        unsaved: capture.waiting(name),
        unknownRecords: skipped.reduce((sum, { count }) => sum + count, 0) - damagedRecords - oversizedRecords - gaps,
        damagedRecords,
        oversizedRecords,
        gaps,
        skipped,
        latestNotUnderstood,
        failures: capture.failures().filter(({ agent }) => agent === name),
        /** Set while the agent is in use but not being saved. */
        stall: cause ? { cause, place: (cause === 'store' && capture.strayOf(name)) || null } : null,
        testedVersions,
      }
    })
  },
})
