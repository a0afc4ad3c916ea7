// At its first start, 2.x copies the sessions of 1.x into its own tables under the same ids, and leaves the old rows be.
import { z } from 'zod'
import type { Source } from '../../agent.ts'
import type { Connection } from '../database.ts'
import { objectIn } from '../json.ts'

/** Sessions are copied by falling id, and `cursor` is the last so far. */
const Progress = z.object({ phase: z.string(), cursor: z.string().optional() })

function progressOf({ db }: Connection): Partial<z.infer<typeof Progress>> & { time: number } {
  const marker = db
    .prepare<[], { value: string; time: number }>(
      `SELECT value, time_updated AS time FROM kv WHERE key = 'migration.v1-v2'`,
    )
    .get()
  return { ...Progress.safeParse(marker && objectIn(marker.value)).data, time: marker?.time ?? 0 }
}

/**
 * Those of some 1.x sessions that still count: the upgrade has yet to reach them, or 1.x wrote them since. The others
 * are in the new tables, or were deleted from there.
 */
export function neverCopied(connection: Connection, sources: Source[]): Source[] {
  if (!connection.hasV2 || sources.length === 0) return sources
  const { phase, cursor, time } = progressOf(connection)
  const wasReached = (id: string): boolean => phase === 'completed' || (cursor !== undefined && id >= cursor)
  const copy = connection.db.prepare<[string]>('SELECT 1 FROM session_v2 WHERE id = ?')
  return sources.filter(({ nativeId, updatedAt }) => !copy.get(nativeId) && (!wasReached(nativeId) || updatedAt > time))
}

/** The id of the last of a session's messages that is a copy. Copies come first. */
export function lastCopy({ db, hasV1 }: Connection, sessionId: string): string | undefined {
  if (!hasV1) return undefined
  const last = db.prepare<[string], string>(`
    SELECT id FROM session_message copy
    WHERE session_id = ? AND EXISTS (SELECT 1 FROM message WHERE id = copy.id)
    ORDER BY seq DESC LIMIT 1`)
  return last.pluck().get(sessionId)
}

/** Whether an undo in 2.x has deleted copies: the last prompt typed in 1.x came before the upgrade, and has none. */
export function lostCopies(connection: Connection, sessionId: string): boolean {
  const { phase, time } = progressOf(connection)
  if (phase !== 'completed') return false
  const lastPrompt = connection.db.prepare<[string], { created: number; copy: string | null }>(`
    SELECT m.time_created AS created, (SELECT id FROM session_message WHERE id = m.id) AS copy
    FROM message m JOIN part p ON p.message_id = m.id
    WHERE m.session_id = ? AND json_valid(m.data) AND m.data ->> '$.role' = 'user'
      AND json_valid(p.data) AND p.data ->> '$.type' = 'text'
      AND p.data ->> '$.synthetic' IS NOT 1 AND p.data ->> '$.ignored' IS NOT 1
    ORDER BY m.time_created DESC, m.id DESC LIMIT 1`)
  const prompt = lastPrompt.get(sessionId)
  return prompt !== undefined && !prompt.copy && prompt.created < time
}

/** The id under which a message was saved. The copy of a compaction has the id of 1.x's request, not of its summary. */
export function savedId({ db, hasV1 }: Connection, sessionId: string, id: string): string {
  if (!hasV1) return id
  const summary = db.prepare<[string, string], string>(`
    SELECT id FROM message
    WHERE session_id = ? AND json_valid(data) AND data ->> '$.parentID' = ? AND data ->> '$.summary' = 1`)
  return summary.pluck().get(sessionId, id) ?? id
}
