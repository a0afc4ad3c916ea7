import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import { messageOf } from '@handshake/core/errors'
import type { Logger } from 'pino'
import { wordingOf, wordsOfTopic } from '../../history/notes/read.ts'
import { lineageOf } from '../../history/sessions/lineage.ts'
import { decodeText } from '../../model/decode-text.ts'
import type { Session } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import { slugOf, type Topic, type TopicBody } from '../../model/topic.ts'
import { agents } from '../../system/agents/index.ts'
import { entriesOf } from '../../system/agents/native-files.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import type { Database } from '../../system/store/database.ts'
import {
  activeTopicsIn,
  deleteTopic,
  knownProjects,
  putTopic,
  topicsFiledIn,
  topicsOfSession,
} from '../../system/store/topics.ts'
import { dateIn, localTime } from './dates.ts'
import { parseTopic, renderDocument } from './document.ts'
import { handoffsFolder, stampOf } from './memory-files.ts'

export const NAME_LENGTH = 80
const MAX_FILE_BYTES = 1_000_000

export interface TopicNeeds {
  db: Database
  env: Environment
  log: Pick<Logger, 'warn'>
  exclusion: Exclusion
}

/** The memory folder of the first agent that keeps one, and is present. */
export function memoryOf({ env }: TopicNeeds, project: string): string | undefined {
  return agents.flatMap(({ memory }) => memory?.folderOf(env, project) ?? [])[0]
}

/** Brings what people wrote in a project's memory folder into the database. Only changed files are opened. */
export function readEdits(needs: TopicNeeds, project: string): void {
  // A project that has moved still has files in the folder of its old path.
  const filed = activeTopicsIn(needs.db, project).map(({ file }) => file && dirname(dirname(file)))
  const own = memoryOf(needs, project)
  for (const memory of new Set([own, ...filed]))
    if (memory) readFolder(needs, memory, memory === own ? project : undefined)
}

/** Likewise for a session's project, and any other that its conversation has saved a handoff in. */
export function saveTopicEdits(needs: TopicNeeds, session: Session): void {
  const topics = lineageOf(needs.db, session).flatMap(({ id }) => topicsOfSession(needs.db, id))
  for (const project of new Set([session, ...topics].flatMap(({ project }) => project ?? []))) readEdits(needs, project)
}

export function readAllEdits(needs: TopicNeeds): void {
  const { db, env } = needs
  const inUse = agents
    .flatMap(({ memory }) => memory?.folders(env) ?? [])
    .filter((memory) => existsSync(handoffsFolder(memory)) || topicsFiledIn(db, handoffsFolder(memory)).length > 0)
  if (inUse.length === 0) return
  const projects = new Map(knownProjects(db).map((project) => [memoryOf(needs, project), project]))
  for (const memory of inUse) readFolder(needs, memory, projects.get(memory))
}

function readFolder(needs: TopicNeeds, memory: string, project: string | undefined): void {
  const { db, log, exclusion } = needs
  if (exclusion.covers(project)) return
  const folder = handoffsFolder(memory)
  const unseen = new Map(topicsFiledIn(db, folder).map((topic) => [topic.file, topic]))
  for (const { name } of entriesOf(folder)) {
    if (!/^[^.].*\.md$/i.test(name)) continue
    const file = join(folder, name)
    const known = unseen.get(file)
    unseen.delete(file)
    try {
      const isPlaced = known && (project === undefined || isAbsolute(known.project))
      if (!isPlaced || known.stamp !== stampOf(file)) readFile(needs, file, known, project)
    } catch (error) {
      log.warn({ file, problem: messageOf(error) }, 'could not read a handoff')
    }
  }
  for (const topic of unseen.values()) {
    if (!topic.checkpoint) deleteTopic(db, topic)
    else if (topic.stamp) putTopic(db, { ...topic, stamp: null })
  }
}

function readFile(needs: TopicNeeds, file: string, known: Topic | undefined, project: string | undefined): void {
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error('it is not a file of at most 1 MB')
  const stamp = stampOf(file)
  const { status, body, ...front } = parseTopic(decodeText(readFileSync(file)))
  const dated = front.date ?? dateIn(basename(file))
  if (!known && dated === undefined && !front.name && !body.objective) return

  const fromFileName = basename(file).replace(/^\d{4}-\d\d-\d\d[-_ ]|\.md$/gi, '')
  const name = oneLine(front.name ?? known?.name ?? fromFileName, NAME_LENGTH)
  const written = {
    name,
    slug: slugOf(name),
    status,
    body,
    file,
    stamp,
    edits: known && editsOf(known, body, Math.floor(stats.mtimeMs)),
  }
  // A date has no time of day, so a more exact time that agrees with it is preferred.
  const exact = known?.savedAt ?? Math.floor(stats.mtimeMs)
  const savedAt = dated === undefined || localTime(dated).day === localTime(exact).day ? exact : dated
  if (known?.checkpoint) return void putTopic(needs.db, { ...known, ...written, savedAt })

  const memory = dirname(dirname(file))
  const hasMoved = known && isAbsolute(known.project) && memoryOf(needs, known.project) !== memory
  const root = hasMoved ? known.project : ownerOf(needs, memory, front.project, project)
  if (needs.exclusion.covers(root)) return
  putTopic(needs.db, {
    id: known?.id,
    ...written,
    savedAt,
    project: root,
    root,
    absent: [],
    checkpoint: null,
    session: null,
  })
}

/** What an edit brought in is as new as the edit, and the rest stays as old as it was. */
function editsOf(known: Topic, body: TopicBody, time: number): Topic['edits'] {
  const earlier = new Map(known.edits)
  // As it was written to the file, which escapes some things.
  const before = new Set([known.body, parseTopic(renderDocument(known)).body].flatMap(wordsOfTopic).map(wordingOf))
  return wordsOfTopic(body).flatMap(({ text }) => {
    const edited = before.has(wordingOf({ text })) ? earlier.get(text) : time
    return edited === undefined ? [] : [[text, edited]]
  })
}

/** A folder's name cannot be turned back into a path, so a project that is otherwise unknown may only have a name. */
function ownerOf(needs: TopicNeeds, memory: string, stated: string | undefined, asking: string | undefined): string {
  const path = stated && /^[/~]/.test(stated) ? expandPath(stated, needs.env) : undefined
  if (path && memoryOf(needs, path) === memory) return path
  return asking ?? basename(stated ?? dirname(memory))
}
