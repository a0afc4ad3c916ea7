import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { expandPath } from '@handshake/core/environment'
import { messageOf } from '@handshake/core/errors'
import { agents } from '../agents/index.ts'
import { entriesOf } from '../agents/native-files.ts'
import type { App } from '../app.ts'
import { decodeText } from '../config/decode.ts'
import { oneLine } from '../model/text.ts'
import { slugOf, type Topic } from '../model/topic.ts'
import { deleteTopic, knownProjects, putTopic, topicsFiledIn } from '../store/topics.ts'
import { dateIn, localTime } from './dates.ts'
import { parseTopic } from './document.ts'
import { handoffsFolder, stampOf } from './memory-files.ts'

export const NAME_LENGTH = 80
const MAX_FILE_BYTES = 1_000_000

export type TopicStore = Pick<App, 'db' | 'env' | 'log' | 'exclusion'>

/** The memory folder of the first agent that keeps one, and is present. */
export function memoryOf({ env }: TopicStore, project: string): string | undefined {
  return agents.flatMap(({ memory }) => memory?.folderOf(env, project) ?? [])[0]
}

/** Brings what people wrote in a project's memory folder into the database. Only changed files are opened. */
export function readEdits(store: TopicStore, project: string): void {
  const memory = memoryOf(store, project)
  if (memory) readFolder(store, memory, project)
}

export function readAllEdits(store: TopicStore): void {
  const projects = new Map(knownProjects(store.db).map((project) => [memoryOf(store, project), project]))
  for (const folder of agents.flatMap(({ memory }) => memory?.folders(store.env) ?? []))
    readFolder(store, folder, projects.get(folder))
}

function readFolder(store: TopicStore, memory: string, project: string | undefined): void {
  const { db, log, exclusion } = store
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
      if (!isPlaced || known.stamp !== stampOf(file)) readFile(store, file, known, project)
    } catch (error) {
      log.warn({ file, problem: messageOf(error) }, 'could not read a handoff')
    }
  }
  for (const topic of unseen.values()) {
    if (!topic.checkpoint) deleteTopic(db, topic)
    else if (topic.stamp) putTopic(db, { ...topic, stamp: null })
  }
}

function readFile(store: TopicStore, file: string, known: Topic | undefined, project: string | undefined): void {
  const stats = statSync(file)
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) throw new Error('it is not a file of at most 1 MB')
  const stamp = stampOf(file)
  const { status, body, ...front } = parseTopic(decodeText(readFileSync(file)))
  const dated = front.date ?? dateIn(basename(file))
  if (!known && dated === undefined && !front.name && !body.objective) return

  const fromFileName = basename(file).replace(/^\d{4}-\d\d-\d\d[-_ ]|\.md$/gi, '')
  const name = oneLine(front.name ?? known?.name ?? fromFileName, NAME_LENGTH)
  const written = { name, slug: slugOf(name), status, body, file, stamp }
  // A date has no time of day, so a more exact time that agrees with it is preferred.
  const exact = known?.savedAt ?? Math.floor(stats.mtimeMs)
  const savedAt = dated === undefined || localTime(dated).day === localTime(exact).day ? exact : dated
  if (known?.checkpoint) return void putTopic(store.db, { ...known, ...written, savedAt })

  const root = ownerOf(store, dirname(dirname(file)), front.project, project)
  if (store.exclusion.covers(root)) return
  putTopic(store.db, {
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

/** A folder's name cannot be turned back into a path, so a project that is otherwise unknown may only have a name. */
function ownerOf(store: TopicStore, memory: string, stated: string | undefined, asking: string | undefined): string {
  const path = stated && /^[/~]/.test(stated) ? expandPath(stated, store.env) : undefined
  if (path && memoryOf(store, path) === memory) return path
  return asking ?? basename(stated ?? dirname(memory))
}
