import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import type { Capture } from '../capture/capture.ts'
import type { Recorder } from '../checkpoints/recorder.ts'
import type { HandoffNeeds } from '../handoff/gather.ts'
import type { LookupNeeds } from '../sessions/resolve.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { viewSession } from '../sessions/view.ts'
import type { Database } from '../store/database.ts'
import { applyParcel } from '../transfer/apply.ts'
import { readExport, writeExport } from '../transfer/file.ts'
import { parcelOf } from '../transfer/parcel.ts'
import { readableFormats } from '../transfer/readable.ts'
import { readableCopy } from '../transfer/readable-copy.ts'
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
    const { lines, report } = await parcelOf(needs, session, { redact })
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
    const { session, added, diverged } = await applyParcel(needs, () => readExport(file))
    return { session: viewSession(session), added, diverged }
  },
})
