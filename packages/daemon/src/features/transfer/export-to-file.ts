import { currentHandoff, type HandoffNeeds } from '../../handoff/gather.ts'
import { type MessageView, viewMessage, viewSession } from '../../history/sessions/view.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Session } from '../../model/session.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redactorFor } from '../../system/redact/redact.ts'
import { refuseIfForgotten } from '../../system/store/forgotten.ts'
import { gzipped, writeExport } from './file.ts'
import { type Readable, render } from './readable.ts'
import { exportOf, type Report } from './session-export.ts'

interface FileExport {
  session: Session
  file: string
  draft: string
  redact: boolean
  /** For a readable copy, which has no `contents`. */
  format?: keyof typeof render
}

export async function exportToFile(
  needs: HandoffNeeds & Reporting,
  { session, redact, format, ...paths }: FileExport,
): Promise<{ bytes: number; contents: Omit<Report, 'changed'> | null }> {
  refuseIfForgotten(needs.db, session.id)
  if (format) {
    const text = render[format](await readableOf(needs, session, redact))
    return { bytes: await writeExport(paths, text), contents: null }
  }
  const { lines, report } = await exportOf(needs, session, { redact, progress: needs.progress })
  const bytes = await writeExport(paths, gzipped(lines))
  const { changed: _, ...contents } = report
  return { bytes, contents }
}

async function readableOf(needs: HandoffNeeds, session: Session, redacting: boolean): Promise<Readable> {
  const { conversation, handoff } = await currentHandoff(needs, session, { threadOnly: true })
  const redact = redacting ? redactorFor(knownSecrets(conversation)) : undefined
  const clean = <T>(value: T): T => (redact ? redact(value).value : value)
  function* messages(): Generator<MessageView> {
    for (const message of conversation.messages) yield clean(viewMessage(conversation.unabridge(message)))
  }
  return { session: clean(viewSession(session)), handoff: clean(handoff), messages: messages() }
}
