import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { namesIn, readStateFile, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'

const REPORT_FILE = 'recovery.json'

const Report = z.object({
  time: z.iso.datetime(),
  recovered: z.object({ sessions: z.number(), checkpoints: z.number(), contexts: z.number() }),
  /** The ids of the sessions that lack messages or raw records, and whose agent no longer has them. */
  incomplete: z.array(z.string()),
  /** The tables that may have lost rows. */
  damagedTables: z.array(z.string()),
})
export type Report = z.infer<typeof Report>

export function writeReport(folder: string, report: Report): void {
  writeAtomically(join(folder, REPORT_FILE), `${JSON.stringify(report, null, 2)}\n`)
}

/** The damaged databases that the user has not deleted yet, oldest first. */
export function recoveriesIn(home: Home): (Report & { folder: string })[] {
  return namesIn(home.damaged)
    .sort()
    .flatMap((name) => {
      const folder = join(home.damaged, name)
      const report = Report.safeParse(readStateFile(join(folder, REPORT_FILE))).data
      return report && existsSync(join(folder, basename(home.database))) ? { ...report, folder } : []
    })
}
