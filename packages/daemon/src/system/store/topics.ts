import { isDeepStrictEqual } from 'node:util'
import { hashOf } from '../../model/hash.ts'
import type { Topic } from '../../model/topic.ts'
import type { Database } from './database.ts'

type Row = Omit<Topic, 'absent' | 'body'> & { absent: string; body: string }

/** What a handoff is known by on every machine, when it last changed, and whether that was on another. */
export interface TopicVersion {
  key: string
  changedAt: number
  received: boolean
}

export interface VersionedTopic {
  topic: Topic
  version: TopicVersion
}

export function topicsWhere(db: Database, condition: string, ...parameters: unknown[]): Topic[] {
  return versionedTopics(db, condition, ...parameters).map(({ topic }) => topic)
}

export function versionedTopics(db: Database, condition = 'true', ...parameters: unknown[]): VersionedTopic[] {
  return db
    .all<Row>(
      `SELECT topics.id, project, slug, name, status, saved_at AS savedAt, checkpoint, session, root, absent, body, file, stamp
       FROM topics LEFT JOIN checkpoints ON checkpoints.id = checkpoint
       WHERE ${condition}
       ORDER BY saved_at DESC, topics.id DESC`,
      ...parameters,
    )
    .map((row) => {
      const { edits, version, ...body } = JSON.parse(row.body)
      const topic = { ...row, absent: JSON.parse(row.absent), body, edits }
      return { topic, version: version ?? firstVersion(topic) }
    })
}

function firstVersion({ checkpoint, file, savedAt }: Omit<Topic, 'id'>): TopicVersion {
  return { key: hashOf(`${checkpoint ?? file} ${savedAt}`).slice(0, 24), changedAt: savedAt, received: false }
}

/** A change made here counts as later than the one before, whatever the clocks say. */
function nextVersion(db: Database, topic: Omit<Topic, 'id'> & { id?: number }): TopicVersion {
  const [known] = versionedTopics(db, 'topics.id = ?', topic.id ?? null)
  if (!known) return firstVersion(topic)
  const fields = ['name', 'status', 'body', 'savedAt'] as const
  if (fields.every((field) => isDeepStrictEqual(known.topic[field], topic[field]))) return known.version
  return { key: known.version.key, changedAt: Math.max(Date.now(), known.version.changedAt + 1), received: false }
}

/** Newest first, like every list here. */
export function allTopics(db: Database): Topic[] {
  return topicsWhere(db, 'true')
}

export function activeTopicsIn(db: Database, project: string): Topic[] {
  return topicsWhere(db, "project = ? AND status = 'active'", project)
}

export function topicsOfSession(db: Database, sessionId: string): Topic[] {
  return topicsWhere(db, 'checkpoint IN (SELECT id FROM checkpoints WHERE session = ?)', sessionId)
}

/** Those whose file is in a folder. `0` is the character after `/`. */
export function topicsFiledIn(db: Database, folder: string): Topic[] {
  return topicsWhere(db, 'file > ? AND file < ?', `${folder}/`, `${folder}0`)
}

export function knownProjects(db: Database): string[] {
  return db.column('SELECT project FROM topics UNION SELECT project FROM sessions WHERE project NOT NULL')
}

/** Adds a topic, or replaces the one with its id. */
export function putTopic(
  db: Database,
  topic: Omit<Topic, 'id'> & { id?: number },
  version = nextVersion(db, topic),
): Topic {
  const { lastInsertRowid } = db.run(
    `INSERT OR REPLACE INTO topics (id, project, slug, name, status, saved_at, checkpoint, root, absent, body, file, stamp)
     VALUES (:id, :project, :slug, :name, :status, :savedAt, :checkpoint, :root, :absent, :body, :file, :stamp)`,
    {
      ...topic,
      id: topic.id ?? null,
      absent: JSON.stringify(topic.absent),
      body: JSON.stringify({ ...topic.body, edits: topic.edits, version }),
    },
  )
  return { ...topic, id: Number(lastInsertRowid) }
}

export function deleteTopic(db: Database, { id }: Topic): void {
  db.run('DELETE FROM topics WHERE id = ?', id)
}
