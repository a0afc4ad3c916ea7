import { HandshakeError } from '@handshake/core/errors'
import { uniqueBy } from '@handshake/core/unique'
import type { Session } from '../../model/session.ts'
import { fold, oneLine } from '../../model/text.ts'
import { projectOf } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { laneNamed } from '../../system/store/lanes.ts'
import {
  listSessions,
  sessionsWithNativeId,
  sessionsWithPrefix,
  sessionTitles,
} from '../../system/store/session-queries.ts'
import { sessionById } from '../../system/store/sessions.ts'
import type { Capture } from '../capture/capture.ts'
import { adoptSessions } from '../imported-projects/locate.ts'
import type { FinderNeeds } from '../imported-projects/origin.ts'
import { recogniseProject } from '../projects/recognise.ts'
import { isWithin, type Scope } from './scope.ts'
import { currentOfLane, threadOf } from './threads.ts'

const CANDIDATES_SHOWN = 10
const MIN_NATIVE_PREFIX = 8

export interface LookupNeeds extends FinderNeeds {
  capture: Pick<Capture, 'savedSince' | 'sync' | 'refresh'>
}

/** A SESSION argument, and the directory that it was given in. */
export interface SessionReference extends Scope {
  session?: string
}

/** The one session that a reference means, with everything that its agent has written so far saved. */
export async function resolveSession(needs: LookupNeeds, reference: SessionReference): Promise<Session> {
  const { db, capture } = needs
  if (reference.cwd) await adoptSessions(needs, reference.cwd)
  const exact = reference.session ? sessionById(db, reference.session.trim().toLowerCase()) : undefined
  // An import that is under way may still bring a newer session, or the only match.
  if (!exact) await capture.savedSince(reference.session ? 0 : (candidatesFor(db, reference)[0]?.updatedAt ?? 0))
  let candidates = exact ? [exact] : candidatesFor(db, reference)
  if (candidates.length === 0) {
    await capture.sync()
    candidates = candidatesFor(db, reference)
  }

  if (reference.writesFiles && !exact) candidates = inThisProject(reference, candidates)
  const [session] = candidates
  if (!session) throw notFound(reference)
  if (candidates.length > 1) throw ambiguous(reference, candidates)
  await capture.refresh(session)
  await recogniseProject(needs, session.project)
  return sessionById(db, session.id) ?? session
}

function candidatesFor(db: Database, { session, cwd }: SessionReference): Session[] {
  const text = session?.trim()
  if (!text) return cwd ? newestOf(db, listSessions(db, { project: projectOf(cwd), limit: 1 })) : []
  const ways = [
    () => sessionsWithNativeId(db, text),
    () => latestOfLane(db, text),
    () => (text.length >= MIN_NATIVE_PREFIX ? sessionsWithPrefix(db, 'native_id', text) : []),
    // Words such as "add", "e2e" and "404" also start ids, so neither reading may hide the other.
    () => uniqueBy('id', [...sessionsWithPrefix(db, 'id', text.toLowerCase()), ...sessionsTitled(db, text)]),
  ]
  for (const way of ways) {
    const found = way()
    if (found.length > 0) return found
  }
  return []
}

function inThisProject(reference: SessionReference, candidates: Session[]): Session[] {
  const text = reference.session?.trim()
  const isHere = isWithin(reference)
  const allowed = candidates.filter((each) => !text || each.nativeId === text || isHere(each))
  if (allowed.length > 0 || candidates.length === 0) return allowed
  throw new HandshakeError(
    'SESSION_NOT_FOUND',
    `No session of this project matches "${oneLine(text ?? '', 100)}", and another project's needs its full id.`,
    'Run `handshake list` and give one of its ids.',
  )
}

function latestOfLane(db: Database, name: string): Session[] {
  const lane = laneNamed(db, name)
  const session = lane && currentOfLane(db, lane)
  return session ? [session] : []
}

/** Sessions with exactly this title, or else with all of its words. */
function sessionsTitled(db: Database, text: string): Session[] {
  const words = fold(text).split(/\s+/)
  const matches = sessionTitles(db).filter(({ title }) => words.every((word) => fold(title).includes(word)))
  const exact = matches.filter(({ title }) => fold(title) === words.join(' '))
  const ids = new Set((exact.length > 0 ? exact : matches).map(({ id }) => id))
  return newestOf(db, listSessions(db, { ids: [...ids] }))
}

/** Where the threads of some sessions have got to. */
function newestOf(db: Database, sessions: Session[]): Session[] {
  return uniqueBy(
    'id',
    sessions.map((session) => threadOf(db, session).newest),
  )
}

function notFound({ session, cwd }: SessionReference): HandshakeError {
  const message = session
    ? `No session matches "${oneLine(session, 100)}".`
    : `No session has been saved in ${cwd ?? 'this project'}.`
  return new HandshakeError('SESSION_NOT_FOUND', message, 'Run `handshake list` and give one of its ids.')
}

function ambiguous({ session = '' }: SessionReference, candidates: Session[]): HandshakeError {
  const lines = candidates
    .slice(0, CANDIDATES_SHOWN)
    .map(({ id, agent, title }) => `\n  ${id}  ${agent}  ${title ?? ''}`)
  if (candidates.length > CANDIDATES_SHOWN) lines.push('\n  …')
  return new HandshakeError(
    'SESSION_AMBIGUOUS',
    `"${oneLine(session, 100)}" is ambiguous: it matches ${candidates.length} sessions.${lines.join('')}`,
    'Give one of these ids.',
  )
}
