import { isDeepStrictEqual } from 'node:util'
import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import type { Change } from '../../model/change.ts'
import type { Session } from '../../model/session.ts'
import { findAgent } from '../../system/agents/index.ts'
import { toLines } from '../../system/agents/records.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { entryOf, INGEST_FORMAT, PostedId, PostedMessage } from '../../system/readers/ingest-reader.ts'
import { addChunk } from '../../system/store/chunks.ts'
import { compress } from '../../system/store/compression.ts'
import type { Database } from '../../system/store/database.ts'
import { isForgotten } from '../../system/store/forgotten.ts'
import { supersedeImport } from '../../system/store/imports.ts'
import { messageById } from '../../system/store/messages.ts'
import { openSession, sessionByNativeId } from '../../system/store/sessions.ts'
import { progressOf } from '../../system/store/sources.ts'
import { placeOfEntry } from '../../system/store/tree.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { applyChanges } from './apply.ts'

export const Posted = z.object({
  agent: z
    .string()
    .regex(/^[A-Za-z0-9][\w. -]{0,39}$/, 'expected a name of at most 40 letters, digits, dots or dashes'),
  session: z.object({
    id: PostedId,
    title: z.string().nullish(),
    working_dir: z.string().startsWith('/', 'expected an absolute path').or(z.literal('')).nullish(),
    model: z.string().max(200).nullish(),
  }),
  messages: z.array(PostedMessage).default([]),
})
type Posted = z.infer<typeof Posted>

/** Saves a session that another tool posted. Posting a message again changes nothing, or updates it. */
export async function ingest(db: Database, posted: Posted, exclusion?: Exclusion): Promise<Session> {
  const agent = findAgent(posted.agent)?.name ?? posted.agent.toLowerCase()
  const nativeId = String(posted.session.id)
  if (progressOf(db, agent, nativeId)) {
    throw new HandshakeError(
      'INVALID_REQUEST',
      `That session is already saved from ${agent}'s own files.`,
      'Post it under another agent name or id.',
    )
  }

  const known = sessionByNativeId(db, agent, nativeId)
  const records = known ? newsFor(db, known, posted.messages) : posted.messages
  const lines = toLines(records)
  const raw = {
    format: INGEST_FORMAT,
    generation: 0,
    readerState: null,
    size: lines.length,
    brotli: await compress(lines),
  }
  const { title, working_dir: cwd, model } = posted.session
  const entries = records.map(entryOf)
  const last = entries.at(-1)?.message
  const changes: Change[] = [
    {
      type: 'facts',
      cwd: cwd ?? undefined,
      model: model ?? undefined,
      title: title ? { text: title, by: 'user' } : undefined,
    },
    ...entries,
  ]
  if (last)
    changes.push({ type: 'status', status: last.role === 'user' ? 'running' : 'idle', time: last.time ?? Date.now() })

  return db.transaction(() => {
    if (isForgotten(db, agent, nativeId)) {
      throw new HandshakeError('SESSION_REFUSED', 'That session has been forgotten.', 'Stop posting it.')
    }
    if (exclusion?.covers(cwd, known?.cwd)) {
      throw new HandshakeError(
        'SESSION_REFUSED',
        "That session's directory is excluded from capture.",
        'Stop posting it, or change capture.exclude in config.toml.',
      )
    }
    const session = openSession(db, agent, nativeId, Date.now())
    supersedeImport(db, session)
    applyChanges(db, session, changes, last ? addChunk(db, { ...raw, session: session.id }) : 0)
    return session
  })
}

/** The messages that are not saved as they stand. */
function newsFor(db: Database, session: Session, messages: Posted['messages']): Posted['messages'] {
  const unabridge = unabridger(db, session.id)
  return messages.filter((posted) => {
    const { key, message } = entryOf(posted)
    const saved = messageById(db, placeOfEntry(db, session.id, key) ?? 0)
    return saved?.role !== message.role || !isDeepStrictEqual(unabridge(saved).parts, message.parts)
  })
}
