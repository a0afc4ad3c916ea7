import { basename, isAbsolute, resolve } from 'node:path'
import { expandPath } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { oneLine } from '../../model/text.ts'
import { isoTime } from '../../model/time.ts'
import { slugOf, stillPending, type Topic, type TopicStatus } from '../../model/topic.ts'
import { projectOf } from '../../system/git/project.ts'
import { activeTopicsIn, allTopics, knownProjects, putTopic } from '../../system/store/topics.ts'
import { removeFromIndex, stampOf, writeStatus } from './memory-files.ts'
import { readAllEdits, readEdits, type TopicNeeds } from './read-edits.ts'

const NAMED = 10

export interface TopicView {
  topic: string
  project: string
  status: TopicStatus
  objective: string
  /** How many items are not done. */
  pending: number
  savedAt: string
  sessionId: string | null
  /** The memory file, if there is one. */
  path: string | null
}

export function viewTopic({ name, project, status, body, savedAt, session, file, stamp }: Topic): TopicView {
  return {
    topic: name,
    project,
    status,
    objective: oneLine(body.objective, 200),
    pending: stillPending(body).length,
    savedAt: isoTime(savedAt),
    sessionId: session,
    path: stamp && file,
  }
}

/** The active handoffs of the project that holds a directory, newest first. It runs no git. */
export function activeTopics(needs: TopicNeeds, directory: string): Topic[] {
  const project = isAbsolute(directory) ? projectOf(directory) : directory
  readEdits(needs, project)
  return oneEach(activeTopicsIn(needs.db, project)).filter(isActive)
}

/** Every handoff of every project, newest first. */
export function everyTopic(needs: TopicNeeds): Topic[] {
  readAllEdits(needs)
  return oneEach(allTopics(needs.db))
}

export function isActive({ status }: Topic): boolean {
  return status === 'active'
}

/** Files written by hand can leave a topic with several active handoffs. The newest counts. */
function oneEach(topics: readonly Topic[]): Topic[] {
  const seen = new Set<string>()
  return topics.map((topic) => {
    const key = `${topic.project}/${topic.slug}`
    if (!isActive(topic)) return topic
    if (seen.has(key)) return { ...topic, status: 'superseded' }
    seen.add(key)
    return topic
  })
}

/** The project that a path or a folder's name means. By default it is the one that holds `cwd`. */
export function projectNamed(needs: TopicNeeds, text: string | undefined, cwd: string | undefined): string | undefined {
  if (!text) return cwd && projectOf(cwd)
  if (/^[/~]/.test(text)) return projectOf(expandPath(text, needs.env))
  if (cwd && /^\.\.?(\/|$)/.test(text)) return projectOf(resolve(cwd, text))
  readAllEdits(needs)
  const named = knownProjects(needs.db).filter((project) => basename(project).toLowerCase() === text.toLowerCase())
  if (named.length === 1) return named[0]
  if (cwd && named.includes(projectOf(cwd))) return projectOf(cwd)
  const problem = named.length > 1 ? `Several projects are called that: ${named.slice(0, NAMED).join(', ')}.` : ''
  throw new HandshakeError(
    'INVALID_REQUEST',
    problem || `No project is called "${oneLine(text, 100)}".`,
    "Give the project's absolute path.",
  )
}

/** The handoffs with exactly this topic, or else with all of its words. */
export function matching(topics: readonly Topic[], text: string): Topic[] {
  const slug = slugOf(text)
  const exact = topics.filter((topic) => topic.slug === slug)
  return exact.length > 0 ? exact : topics.filter((topic) => slug.split('-').every((word) => topic.slug.includes(word)))
}

/** Archives a topic of a project, or of whichever project has it. */
export function archiveTopic(
  needs: TopicNeeds,
  text: string,
  project: string | undefined,
): TopicView & { problems: string[] } {
  const active = project ? activeTopics(needs, project) : everyTopic(needs).filter(isActive)
  const [topic, ...others] = matching(active, text)
  if (!topic || others.length > 0) {
    const choices = (topic ? [topic, ...others] : active).slice(0, NAMED)
    const names = choices.map((each) => (project ? each.name : `${each.name} (${each.project})`)).join(', ')
    throw new HandshakeError(
      topic ? 'TOPIC_AMBIGUOUS' : 'TOPIC_NOT_FOUND',
      `${topic ? 'More than one' : 'No'} active handoff${project ? ` of ${project}` : ''} matches "${oneLine(text, 100)}".`,
      names ? `Name one of: ${names}.` : '`handshake handoff-ls` lists those of every project.',
    )
  }
  const problems = retire(needs, topic, 'archived')
  return { ...viewTopic({ ...topic, status: 'archived' }), problems }
}

/** Gives a topic's active handoffs another status, and says what could not be done to their files. */
export function retire({ db }: TopicNeeds, { project, slug }: Topic, status: TopicStatus, spared?: Topic): string[] {
  const retired = activeTopicsIn(db, project).filter((topic) => topic.slug === slug && topic.id !== spared?.id)
  return retired.flatMap((topic) => {
    const { file, stamp } = putTopic(db, { ...topic, status })
    if (!file) return []
    return [
      ...attempt(`mark ${file} ${status}`, () => {
        if (!stamp) return
        writeStatus(file, status)
        putTopic(db, { ...topic, status, stamp: stampOf(file) })
      }),
      ...attempt('update MEMORY.md', () => removeFromIndex(file)),
    ]
  })
}

/** Memory files are copies, so a failure is reported rather than thrown. */
export function attempt(what: string, work: () => void): string[] {
  try {
    work()
    return []
  } catch (error) {
    return [`Could not ${what}: ${messageOf(error)}.`]
  }
}
