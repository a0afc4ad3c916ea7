import type { HandoffNeeds } from '../../handoff/gather.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Session } from '../../model/session.ts'
import { refuseIfForgotten } from '../../system/store/forgotten.ts'
import { writeExport } from './file.ts'
import type { readableFormats } from './readable.ts'
import { readableCopy } from './readable-copy.ts'
import { exportOf, type Report } from './session-export.ts'

interface FileExport {
  session: Session
  file: string
  redact: boolean
  /** For a readable copy, which has no `contents`. */
  format?: (typeof readableFormats)[number]
}

export async function exportToFile(
  needs: HandoffNeeds & Reporting,
  { session, file, redact, format }: FileExport,
): Promise<{ bytes: number; contents: Omit<Report, 'changed'> | null }> {
  refuseIfForgotten(needs.db, session.id)
  if (format) {
    const text = await readableCopy(needs, session, format, redact)
    return { bytes: await writeExport(file, text, { gzip: false }), contents: null }
  }
  const { lines, report } = await exportOf(needs, session, { redact, progress: needs.progress })
  const bytes = await writeExport(file, lines, { gzip: true })
  const { changed: _, ...contents } = report
  return { bytes, contents }
}
