import { setImmediate } from 'node:timers/promises'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Checkpoint, CheckpointKind, CheckpointNotes } from '../../model/checkpoint.ts'
import { holdsNote } from '../../model/marks.ts'
import { textOf } from '../../model/message.ts'
import { joinSnapshots } from '../../model/repositories.ts'
import type { Session } from '../../model/session.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { isoTime } from '../../model/time.ts'
import type { Git } from '../../system/git/run.ts'
import { blobReader } from '../../system/store/blobs.ts'
import { checkpointsOf, snapshotOf, whereItIsNow } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { messageById } from '../../system/store/messages.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { promptAfter, promptUpTo } from '../../system/store/prompts.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { readForComparing, readOutline } from '../../system/store/snapshots.ts'
import { NO_COMMITS } from '../drift/commits.ts'
import { type CompareOptions, compareSnapshots, type Drift } from '../drift/compare.ts'
import { gitOnDemand } from '../drift/drift.ts'
import { compareFolders } from '../drift/repositories.ts'
import { checkpointsOnPath } from './path.ts'
import { requireSnapshot } from './resolve.ts'

/** Comparing may run git, so a long page does it only for its first entries. */
const MAX_COMPARED = 50
/** A comparison mostly waits for git. */
const COMPARED_AT_ONCE = 5
const PROMPT_LENGTH = 500

export interface TimelineNeeds {
  db: Database
  env: Environment
}

/** What happened since the previous checkpoint that has a snapshot. */
interface Step extends Omit<Drift, 'branch' | 'head' | 'changed' | 'patch'> {
  branch: string | null
  /** The commit. */
  head: string | null
  /** Null if nothing was compared. */
  changed: Drift['changed'] | null
}

export interface TimelineEntry extends CheckpointNotes, Step {
  id: string
  kind: CheckpointKind
  /** The session of the thread that it was taken in. */
  sessionId: string
  agent: string | null
  createdAt: string
  prompt: string | null
  /** The id of the prompt, which the checkpoints of one turn share. */
  turn: number | null
  /** The turn began with Handshake's note or prompt, in a restored session. */
  carriedOn?: true
  /** Why there is no snapshot. */
  problem: string | null
}

const NO_STEP: Step = { branch: null, head: null, changed: null, ...NO_COMMITS, unknown: [] }

/** A page of the checkpoints of a session's thread, newest first. */
export async function timelineOf(
  context: TimelineNeeds,
  session: Session,
  { offset = 0, limit }: { offset?: number; limit?: number } = {},
): Promise<TimelineEntry[]> {
  const { db } = context
  const compare = comparer(context)
  const checkpoints = checkpointsOnPath(db, session).slice(offset)
  const page = checkpoints.slice(0, limit)
  const previous = page.slice(0, MAX_COMPARED).map((_, position) => checkpoints.slice(position + 1).find(hasSnapshot))
  const snapshots = readForComparing(
    db,
    page.slice(0, MAX_COMPARED).map(({ snapshot }, position) => [snapshot, previous[position]?.snapshot ?? null]),
  )

  async function entryOf(checkpoint: Checkpoint, position: number): Promise<TimelineEntry> {
    const { id, kind, title, summary, decisions, problem } = checkpoint
    const createdAt = isoTime(checkpoint.createdAt)
    const [after, before] = snapshots[position] ?? [readOutline(db, checkpoint.snapshot)]
    const [to, from] = [whereItIsNow(db, checkpoint, after), whereItIsNow(db, previous[position], before)]
    const first = position < MAX_COMPARED && !from ? beforeFirst(to) : undefined
    const step = await stepTo(first ? snapshotOf(db, checkpoint) : to, from ?? first, compare(checkpoint.session))
    const owner = { sessionId: checkpoint.session, agent: sessionById(db, checkpoint.session)?.agent ?? null }
    return { id, kind, ...owner, title, createdAt, summary, decisions, ...turnOf(db, checkpoint), ...step, problem }
  }

  const entries: TimelineEntry[] = []
  for (let start = 0; start < page.length; start += COMPARED_AT_ONCE) {
    const few = page.slice(start, start + COMPARED_AT_ONCE)
    entries.push(...(await Promise.all(few.map((checkpoint, at) => entryOf(checkpoint, start + at)))))
    await setImmediate()
  }
  return entries
}

/** A checkpoint against the previous one that has a snapshot, with the patch. Null for a thread's first. */
export async function changesAt(context: TimelineNeeds, checkpoint: Checkpoint): Promise<Drift | null> {
  const { db } = context
  const snapshot = requireSnapshot(db, checkpoint)
  const isIt = ({ id }: Checkpoint): boolean => id === checkpoint.id
  const session = sessionById(db, checkpoint.session)
  const path = session ? checkpointsOnPath(db, session) : []
  const checkpoints = path.some(isIt) ? path : checkpointsOf(db, checkpoint.session)
  const earlier = checkpoints.slice(checkpoints.findIndex(isIt) + 1)
  const previous = snapshotOf(db, earlier.find(hasSnapshot)) ?? beforeFirst(snapshot)
  return previous ? comparer(context)(checkpoint.session)(previous, snapshot, true) : null
}

/** A folder's first snapshot comes after its first changes, so it is compared too, with one that holds nothing. */
function beforeFirst(snapshot: Snapshot | undefined): Snapshot | undefined {
  return snapshot?.repositories && joinSnapshots(snapshot.root, new Map())
}

function hasSnapshot({ snapshot }: Checkpoint): boolean {
  return snapshot !== null
}

type Compare = (from: Snapshot, to: Snapshot, patch?: boolean) => Promise<Drift>

/** Opens each repository once, however many snapshots are compared. */
function comparer({ db, env }: TimelineNeeds): (session: string) => Compare {
  const repositories = new Map<string, Git>()
  const stored = blobReader(db)
  function compare(session: string, from: Snapshot, to: Snapshot, options: CompareOptions): Promise<Drift> {
    const kept = keptOrigin(db, session)
    const root = kept ? kept.found : to.root
    const git = repositories.get(to.root) ?? (root ? gitOnDemand(root, { env }) : withoutClone)
    repositories.set(to.root, git)
    return compareSnapshots({ git, stored }, from, to, options)
  }
  return (session) => (from, to, patch) =>
    from.repositories || to.repositories
      ? compareFolders(from, to, (before, after, prefix) => compare(session, before, after, { patch, prefix }), patch)
      : compare(session, from, to, { patch })
}

async function withoutClone(): Promise<never> {
  throw new HandshakeError('NO_REPOSITORY', 'No clone of the project is known here.', 'Run this inside one.')
}

async function stepTo(snapshot: Snapshot | undefined, previous: Snapshot | undefined, compare: Compare): Promise<Step> {
  if (!snapshot) return NO_STEP
  const place = { branch: snapshot.branch, head: snapshot.head }
  if (!previous) return { ...NO_STEP, ...place }
  try {
    return { ...(await compare(previous, snapshot)), ...place }
  } catch (error) {
    if (!(error instanceof HandshakeError)) throw error
    return { ...NO_STEP, ...place, unknown: [{ path: null, reason: error.message }] }
  }
}

function turnOf(
  db: Database,
  { kind, session, head }: Checkpoint,
): Pick<TimelineEntry, 'prompt' | 'turn' | 'carriedOn'> {
  // The files before a rewind, or at a push, are no turn's.
  if (kind === 'undo' || kind === 'push') return { prompt: null, turn: null }
  const id = kind === 'prompt' ? promptAfter(db, session, head) : promptUpTo(db, head)
  const message = id === undefined ? undefined : messageById(db, id)
  if (!message) return { prompt: null, turn: null }
  if (holdsNote(message)) return { prompt: null, turn: message.id, carriedOn: true }
  return { prompt: oneLine(textOf(message), PROMPT_LENGTH), turn: message.id }
}
