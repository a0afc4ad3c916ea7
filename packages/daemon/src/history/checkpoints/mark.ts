import { HandshakeError } from '@handshake/core/errors'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { retitle, type Session, TITLE_LENGTH } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById, updateSession } from '../../system/store/sessions.ts'
import type { Recorder } from './recorder.ts'

export interface Notes {
  title?: string
  summary?: string
  /** Each may hold several, one a line. */
  decisions?: readonly string[]
}

export interface MarkNeeds {
  db: Database
  exclusion: Exclusion
  recorder: Recorder
}

/** Makes a manual checkpoint. Its title becomes the session's, which nothing that an agent writes later replaces. */
export async function markCheckpoint(
  { db, exclusion, recorder }: MarkNeeds,
  session: Session,
  notes: Notes,
): Promise<Checkpoint> {
  if (exclusion.covers(session.cwd)) {
    throw new HandshakeError(
      'SESSION_REFUSED',
      `${session.cwd} is excluded from capture.`,
      'Take it out of `capture.exclude` in config.toml.',
    )
  }
  const title = oneLine(notes.title ?? '', TITLE_LENGTH) || null
  const decisions = linesOf(notes.decisions ?? [])
  const checkpoint = await recorder.record(session, 'manual', {
    title,
    summary: notes.summary?.trim() || null,
    decisions: decisions.length > 0 ? decisions : null,
  })

  await db.lock.whenFree(() => {
    // Read again, because saves went on while the snapshot was taken.
    const current = sessionById(db, session.id)
    if (!current || !title) return
    retitle(current, title, 'checkpoint')
    updateSession(db, current)
  })
  return checkpoint
}

/** The distinct lines of some texts, without list markers. */
function linesOf(texts: readonly string[]): string[] {
  const lines = texts.flatMap((text) => text.split('\n')).map((line) => line.replace(/^\s*[-*•] +/, '').trim())
  return [...new Set(lines.filter(Boolean))]
}
