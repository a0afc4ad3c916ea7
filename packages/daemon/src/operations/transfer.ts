import { z } from 'zod'
import { resolveSession } from '../sessions/resolve.ts'
import { viewSession } from '../sessions/view.ts'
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
  async run(app, { file, redact, format, ...reference }) {
    const session = await resolveSession(app, reference)
    await app.recorder.settled()
    const written = { sessionId: session.id, file }
    if (format) {
      const bytes = await writeExport(file, await readableCopy(app, session, format, redact), { gzip: false })
      return { ...written, bytes, contents: null }
    }
    const { lines, report } = await parcelOf(app, session, { redact })
    const bytes = await writeExport(file, lines, { gzip: true })
    const { changed: _, ...contents } = report
    return { ...written, bytes, contents }
  },
})

export const importSession = operation({
  method: 'POST',
  summary: 'Save the session in an exported file',
  input: z.object({ file: AbsolutePath }),
  async run(app, { file }) {
    // Whether this machine has the session from its own agent decides what becomes of it.
    await app.capture.sync()
    const { session, added, diverged } = await applyParcel(app, () => readExport(file))
    return { session: viewSession(session), added, diverged }
  },
})
