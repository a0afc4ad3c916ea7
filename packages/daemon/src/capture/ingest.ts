import { createHash } from 'node:crypto'
import { z } from 'zod'
import type { Reader } from '../agents/agent.ts'
import { findAgent } from '../agents/index.ts'
import { toLines } from '../agents/records.ts'
import type { Change } from '../model/change.ts'
import type { Message } from '../model/message.ts'
import type { Session } from '../model/session.ts'
import { addChunk } from '../store/chunks.ts'
import { compress } from '../store/compression.ts'
import type { Database } from '../store/database.ts'
import { openSession, sessionByNativeId } from '../store/sessions.ts'
import { placeOfEntry } from '../store/tree.ts'
import { applyChanges } from './apply.ts'
import { readLines } from './read-lines.ts'

export const INGEST_FORMAT = 'ingest'

const Id = z.union([z.string().min(1).max(500), z.number()], 'expected a string of 1 to 500 characters')
const Time = z.union([
  z.number(),
  z.string().refine((text) => !Number.isNaN(Date.parse(text)), 'expected an ISO 8601 time'),
])

const PostedMessage = z.object({
  id: Id.nullish(),
  role: z.enum(['user', 'assistant', 'system', 'tool']),
  content: z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]),
  created_at: Time.nullish(),
})

export const Posted = z.object({
  agent: z
    .string()
    .regex(/^[A-Za-z0-9][\w. -]{0,39}$/, 'expected a name of at most 40 letters, digits, dots or dashes'),
  session: z.object({
    id: Id,
    title: z.string().nullish(),
    working_dir: z.string().startsWith('/', 'expected an absolute path').or(z.literal('')).nullish(),
    model: z.string().max(200).nullish(),
  }),
  messages: z.array(PostedMessage).default([]),
})

/** Saves a session that another tool posted. Posting a message again changes nothing, or updates it. */
export async function ingest(db: Database, posted: z.infer<typeof Posted>): Promise<Session> {
  const agent = findAgent(posted.agent)?.name ?? posted.agent.toLowerCase()
  const nativeId = String(posted.session.id)
  const known = sessionByNativeId(db, agent, nativeId)
  const records = posted.messages
    .map((message, index) => ({ ...message, id: message.id ?? `${index}:${digest(message)}` }))
    .filter((message) => !known || placeOfEntry(db, known.id, digest(message)) === undefined)

  const lines = toLines(records)
  const brotli = await compress(lines)
  const { title, working_dir: cwd, model } = posted.session
  const changes: Change[] = [
    {
      type: 'facts',
      cwd: cwd ?? undefined,
      model: model ?? undefined,
      title: title ? { text: title, by: 'user' } : undefined,
    },
    ...readLines(ingestReader(), lines),
  ]

  return db.transaction(() => {
    const session = openSession(db, agent, nativeId, Date.now())
    const chunk = {
      session: session.id,
      format: INGEST_FORMAT,
      generation: 0,
      readerState: null,
      size: lines.length,
      brotli,
    }
    const last = records.at(-1)
    if (last)
      changes.push({
        type: 'status',
        status: last.role === 'user' ? 'running' : 'idle',
        time: timeOf(last) ?? Date.now(),
      })
    applyChanges(db, session, changes, last ? addChunk(db, chunk) : 0)
    return session
  })
}

export function ingestReader(): Reader {
  return {
    state: () => undefined,
    read(record) {
      const posted = PostedMessage.parse(record)
      return [
        { type: 'entry', key: `id:${posted.id}`, message: toMessage(posted), revises: true },
        { type: 'entry', key: digest(posted) },
      ]
    },
  }
}

function toMessage(posted: z.infer<typeof PostedMessage>): Message {
  const { id, role, content } = posted
  const text = typeof content === 'string' ? content : content.flatMap((block) => block.text ?? []).join('\n\n')
  return {
    role,
    time: timeOf(posted),
    parts: [role === 'tool' ? { type: 'tool_result', callId: String(id), output: text } : { type: 'text', text }],
  }
}

/** Numbers are epoch seconds or milliseconds, which do not overlap for any date after 1973. */
function timeOf({ created_at: time }: z.infer<typeof PostedMessage>): number | undefined {
  if (typeof time === 'number') return Math.round(time < 1e11 ? time * 1000 : time)
  return time ? Date.parse(time) : undefined
}

function digest({ id, role, content }: z.infer<typeof PostedMessage>): string {
  return createHash('sha256')
    .update(JSON.stringify([id, role, content]))
    .digest('base64url')
    .slice(0, 22)
}
