import { z } from 'zod'
import { agents } from '../agents/index.ts'
import { recoveriesIn } from '../recovery/reports.ts'
import { isoTime } from '../sessions/view.ts'
import { DAMAGED_KIND, savingRecord } from '../store/health.ts'
import { countSessions } from '../store/session-queries.ts'
import { operation } from './operation.ts'

export const sync = operation({
  method: 'POST',
  summary: 'Save everything that is on disk, and answer when that is done',
  input: z.object({}),
  async run({ db, capture }) {
    await capture.sync()
    return { sessions: countSessions(db), failures: capture.failures() }
  },
})

export const importProgress = operation({
  method: 'GET',
  summary: 'Say how far saving has got',
  input: z.object({}),
  run: ({ capture }) => capture.progress(),
})

export const recoveries = operation({
  method: 'GET',
  summary: 'List the damaged databases that were set aside, and what was recovered from each',
  input: z.object({}),
  run: ({ home }) => recoveriesIn(home),
})

export const agentsHealth = operation({
  method: 'GET',
  summary: 'Say how saving goes for each agent',
  input: z.object({}),
  async run({ db, capture }) {
    await capture.current()
    return agents.map(({ name, label }) => {
      const { sessions, lastSavedAt, lastHookAt, skipped, latestNotUnderstood } = savingRecord(db, name)
      const damagedRecords = skipped.find(({ kind }) => kind === DAMAGED_KIND)?.count ?? 0
      return {
        name,
        label,
        sessions,
        lastSavedAt: lastSavedAt === null ? null : isoTime(lastSavedAt),
        lastHookAt: lastHookAt === null ? null : isoTime(lastHookAt),
        /** Sources that are waiting to be saved. */
        unsaved: capture.waiting(name),
        unknownRecords: skipped.reduce((sum, { count }) => sum + count, 0) - damagedRecords,
        damagedRecords,
        skipped,
        latestNotUnderstood,
        failures: capture.failures().filter(({ agent }) => agent === name),
      }
    })
  },
})
