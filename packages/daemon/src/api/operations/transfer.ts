import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import { applyExport } from '../../features/transfer/apply.ts'
import { readExport, writeExport } from '../../features/transfer/file.ts'
import { readableFormats } from '../../features/transfer/readable.ts'
import { readableCopy } from '../../features/transfer/readable-copy.ts'
import { exportOf } from '../../features/transfer/session-export.ts'
import type { HandoffNeeds } from '../../handoff/gather.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { Recorder } from '../../history/checkpoints/recorder.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
import type { Database } from '../../system/store/database.ts'
import { AbsolutePath, Flag, operation, Reference } from './operation.ts'

export const exportSession = operation({
  method: 'POST',
  summary: 'Write a session to a file, for another machine or for reading',
  input: Reference.extend({
    file: AbsolutePath,
    redact: Flag.default(true),
    format: z.enum(readableFormats).optional().describe('A readable copy, which cannot be imported.'),
  }),
  async run(needs: LookupNeeds & HandoffNeeds & { recorder: Recorder }, { file, redact, format, ...reference }) {
    const session = await resolveSession(needs, reference)
    await needs.recorder.settled()
    const written = { sessionId: session.id, file }
    if (format) {
      const bytes = await writeExport(file, await readableCopy(needs, session, format, redact), { gzip: false })
      return { ...written, bytes, contents: null }
    }
    const { lines, report } = await exportOf(needs, session, { redact })
    const bytes = await writeExport(file, lines, { gzip: true })
    const { changed: _, ...contents } = report
    return { ...written, bytes, contents }
  },
})

export const importSession = operation({
  method: 'POST',
  summary: 'Save the session in an exported file',
  input: z.object({ file: AbsolutePath }),
  async run(needs: { db: Database; home: Home; capture: Capture }, { file }) {
    // Whether this machine has the session from its own agent decides what becomes of it.
    await needs.capture.sync()
    const { session, added, diverged } = await applyExport(needs, () => readExport(file))
    return { session: viewSession(session), added, diverged }
  },
})
