import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { readableFormats } from '../../features/transfer/readable.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { Recorder } from '../../history/checkpoints/recorder.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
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
  async run(needs: LookupNeeds & { recorder: Recorder; jobs: JobRunner }, { file, redact, format, ...reference }) {
    const session = await resolveSession(needs, reference)
    await needs.recorder.settled()
    const draft = join(dirname(file), `.handshake-${randomUUID()}.tmp`)
    try {
      return {
        sessionId: session.id,
        file,
        ...(await needs.jobs.run('export', { session, file, draft, redact, format })),
      }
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
  async run(needs: { capture: Capture; jobs: JobRunner }, { file }) {
    // Whether this machine has the session from its own agent decides what becomes of it.
    await needs.capture.sync()
    const { session, added, diverged } = await needs.jobs.run('import', file)
    return { session: viewSession(session), added, diverged }
  },
})
