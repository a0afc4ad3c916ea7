import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { shellCommand } from '@handshake/core/shell'
import type { Brief, Copy } from '../../handoff/carry/carry.ts'
import { saveBrief } from '../../handoff/saved-briefs.ts'
import { bullets } from '../../model/markdown.ts'
import { briefPrompt, MARK } from '../../model/marks.ts'
import { linkCopy, type SessionName } from '../../model/session.ts'
import type { Source, Writer } from '../../system/agents/agent.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { markCarried } from '../../system/store/messages.ts'
import { openSession, updateSession } from '../../system/store/sessions.ts'
import { commandOf } from './command.ts'
import type { Move } from './move.ts'
import { type Original, rawCopies } from './original.ts'

export const FROM_BRIEF = ' The session starts from its brief instead.'

/** Failures of Handshake's own store or of the disk, which a brief would meet too. */
const NOT_THE_AGENTS = /^(SQLITE_|ENOSPC|EDQUOT)/

/** What the agent is to be given. */
export type Plan = Original | NativeCopy | Brief

type NativeCopy = Copy & { writer: Writer; brief(): Brief }

/** What the daemon has left to do: save a new copy, or keep a note until a resumed original's hook asks for it. */
export type FollowUp =
  | { kind: 'save'; session: SessionName; path: string }
  | { kind: 'tell'; session: SessionName; note: string | undefined }

interface Launch {
  nativeId: string | null
  command: string[]
  followUp?: FollowUp
  /** What was written for a program that turned out to take no copy. */
  instead?: Brief
}

/** Carries a plan out, and tells how to start the agent on it. A dry run knows that only for an original. */
export async function write({ db, home }: { db: Database; home: Home }, plan: Plan, move: Move): Promise<Launch> {
  const { request, destination } = move
  if (request.dryRun)
    return 'source' in plan ? resuming(move, request.session.nativeId) : { nativeId: null, command: [] }
  return destination.within(async () => {
    if (plan.mode === 'brief') return writeBrief(home, plan, move)
    try {
      return await (plan.mode === 'native' ? writeCopy(db, plan, move) : readyOriginal(db, plan, move))
    } catch (cause) {
      const obstacle = plan.mode === 'native' && (await plan.writer.askObstacle?.(move.host))
      if (!obstacle) throw offeringBrief(cause, move)
      destination.warnings.push(obstacle + FROM_BRIEF)
      const instead = plan.brief()
      return { ...(await writeBrief(home, instead, move)), instead }
    }
  })
}

async function writeBrief(home: Home, { text }: Brief, move: Move): Promise<Launch> {
  const { session, at } = move.request
  const path = saveBrief(home, session.id, text)
  const prompt = briefPrompt(session.id, path, at?.id)
  return { nativeId: null, command: await commandOf(move, { prompt, file: path }) }
}

async function writeCopy(db: Database, { title, branch, history, writer }: NativeCopy, move: Move): Promise<Launch> {
  const { request, agent, host } = move
  const { session, at } = request
  const record = (nativeId: string): void =>
    db.transaction(() => {
      const copy = openSession(db, agent.name, nativeId, Date.now())
      linkCopy(copy, session, at ? (at.head ?? 0) : session.head)
      updateSession(db, copy)
      // The watcher may have saved some of the copy already. The rest is recognised by its last message.
      markCarried(db, copy.id)
    })
  const link = (nativeId: string): Promise<void> => db.lock.whenFree(() => record(nativeId))

  // Were the daemon killed between the write and the link, the copy would pass for new work.
  const nativeId = await writer.write({ title, branch, history, onNamed: link }, host)
  await link(nativeId)
  const { path } = writtenSource(move, nativeId)
  return {
    ...(await resuming(move, nativeId)),
    followUp: { kind: 'save', session: { agent: agent.name, nativeId }, path },
  }
}

async function readyOriginal(db: Database, { source }: Original, move: Move): Promise<Launch> {
  const { request, agent, host } = move
  const { session } = request
  if (source) await agent.writer?.prepare?.(source, host)
  else {
    await agent.writer?.putBack?.(rawCopies(db, session), host)
    writtenSource(move, session.nativeId)
  }
  return {
    ...(await resuming(move, session.nativeId)),
    followUp: { kind: 'tell', session, note: await driftNote(move) },
  }
}

async function resuming(move: Move, nativeId: string): Promise<Launch> {
  return { nativeId, command: await commandOf(move, { nativeId }) }
}

/** Finds a session that was just written where the caller's own agent keeps them. An import may report one and make none. */
function writtenSource({ agent, host }: Move, nativeId: string): Source {
  const source = agent.writer?.findWritten?.(nativeId, host) ?? agent.transcripts.find(host.env, nativeId)
  if (source) return source
  throw new HandshakeError(
    'AGENT_FAILED',
    `${agent.label} reported no failure, but the session is not among its sessions. Its format may have changed.`,
    'Update Handshake.',
  )
}

/** What a resumed original is told in place of a copy's closing note, or nothing if the tree is as it was. */
async function driftNote({ request, destination }: Move): Promise<string | undefined> {
  const drift = (await destination.tree).git?.drift ?? []
  if (drift.length === 0) return undefined
  const opening = `${MARK} The working tree changed before this session was resumed, so read files again:`
  const note = `${opening}\n${bullets(drift, drift.length, 1)}`
  return request.redact ? redact(note).value : note
}

/** A failure to get the session into the agent comes with the command that starts from the brief. */
function offeringBrief(cause: unknown, { request: { session, at, dir, worktree, applied }, agent }: Move): unknown {
  const known = cause instanceof HandshakeError ? cause : undefined
  const isAgents = known ? known.code === 'AGENT_FAILED' : !NOT_THE_AGENTS.test(codeOf(cause) ?? '')
  if (!isAgents) return cause
  const options = Object.entries({ agent: agent.name, at: at?.id, dir, worktree })
  const given = options.flatMap(([name, value]) => (value ? [`--${name}`, value] : []))
  const command = shellCommand([
    'handshake',
    'restore',
    session.id,
    ...given,
    ...(applied ? ['--apply'] : []),
    '--brief',
  ])
  return new HandshakeError(
    'AGENT_FAILED',
    known?.message ?? `The session could not be written into ${agent.label}: ${messageOf(cause)}`,
    `${known?.remedy ?? 'Mend that, then restore again.'} To carry on now, start from the brief: ${command}`,
    { cause },
  )
}
