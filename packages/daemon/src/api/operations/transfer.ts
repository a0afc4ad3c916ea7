import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { readableFormats } from '../../features/transfer/readable.ts'
import type { Capture } from '../../history/capture/capture.ts'
import { hasFiles } from '../../history/checkpoints/latest.ts'
import { type PresentNeeds, recordTreeOf } from '../../history/checkpoints/present.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import type { JobRunner } from '../jobs.ts'
import { AbsolutePath, Flag, operation, Reference } from './operation.ts'

export const exportSession = operation({
  method: 'POST',
  summary: 'Write a session to a file, for another machine or for reading',
  input: Reference.extend({
    file: AbsolutePath,
    redact: Flag.default(true),
    format: z.enum(readableFormats).optional().describe('A readable copy, which cannot be imported.'),
  }),
  async run(needs: LookupNeeds & PresentNeeds & { jobs: JobRunner }, { file, redact, format, ...reference }) {
    const found = await resolveSession(needs, reference)
    await needs.recorder.settled()
    const unread = format ? [] : await recordTreeOf(needs, found)
    // Its branch may have changed with its tree.
    const session = sessionById(needs.db, found.id) ?? found
    const draft = join(dirname(file), `.handshake-${randomUUID()}.tmp`)
    try {
      const written = await needs.jobs.run('export', { session, file, draft, redact, format })
      written.contents?.warnings.push(...unread.map(({ message }) => message))
      return { sessionId: session.id, file, ...written }
    } finally {
      // Here, because a daemon that stops ends the job's thread wherever it is.
      if (existsSync(draft)) rmSync(draft)
    }
  },
})

export const importSession = operation({
  method: 'POST',
  summary: 'Save the session in an exported file',
  input: z.object({ file: AbsolutePath }),
  async run(needs: { db: Database; capture: Capture; jobs: JobRunner }, { file }) {
    // Whether this machine has the session from its own agent decides what becomes of it.
    await needs.capture.sync()
    const { session, ...outcome } = await needs.jobs.run('import', file)
    return { session: viewSession(session), hasFiles: hasFiles(needs.db, session), ...outcome }
  },
})
