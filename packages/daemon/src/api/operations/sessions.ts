import { z } from 'zod'
import type { Capture } from '../../history/capture/capture.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { listThreads } from '../../history/sessions/list-threads.ts'
import { projectFilter } from '../../history/sessions/project-filter.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { threadOf } from '../../history/sessions/threads.ts'
import { type SessionView, type ThreadView, viewSession, viewThread } from '../../history/sessions/view.ts'
import { isoTime } from '../../model/time.ts'
import { findAgent, requireAgent } from '../../system/agents/index.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { laneBaseOf, laneOf } from '../../system/store/lanes.ts'
import { listSessions } from '../../system/store/session-queries.ts'
import { sessionByNativeId, subagentsOf } from '../../system/store/sessions.ts'
import { lastTransitions } from '../../system/store/transitions.ts'
import { Count, Flag, operation, Project, Reference } from './operation.ts'

const TRANSITIONS_SHOWN = 50

/** The agent that a filter names: one of ours by any of its names, or a tool that has posted sessions. */
export function agentFilter(db: Database, name: string | undefined): string | undefined {
  if (name === undefined) return undefined
  const posted = !findAgent(name) && listSessions(db, { agent: name.toLowerCase(), limit: 1 }).length > 0
  return posted ? name.toLowerCase() : requireAgent(name).name
}

export const sessions = operation({
  method: 'GET',
  summary: 'List sessions or threads, newest first',
  input: z.object({
    threads: Flag.optional().describe("Give each thread's newest session, pinned ones first and no archived ones."),
    archived: Flag.optional().describe('Give only what is archived.'),
    agent: z.string().optional(),
    project: Project.optional(),
    since: z.iso.datetime({ offset: true }).optional(),
    limit: Count.optional(),
    offset: Count.optional(),
  }),
  async run(needs: FinderNeeds & { capture: Capture }, input): Promise<(SessionView | ThreadView)[]> {
    const { db, capture } = needs
    const { threads, archived, agent, project, since, ...page } = input
    await capture.current()
    const filter = {
      ...page,
      agent: agentFilter(db, agent),
      project: await projectFilter(needs, project),
      since: since ? Date.parse(since) : undefined,
    }
    if (threads)
      return db.reading(() => listThreads(db, { ...filter, archived }).map((thread) => viewThread(db, thread)))
    const members = archived ? listThreads(db, { archived }).flatMap(({ sessions }) => sessions) : undefined
    return listSessions(db, { ...filter, ids: members?.map(({ id }) => id) }).map(viewSession)
  },
})

export const session = operation({
  method: 'GET',
  summary: 'Describe one session, with its thread, subagents and status transitions',
  input: Reference.extend({ redact: Flag.optional() }),
  async run(needs: LookupNeeds, { redact: redacting, ...reference }) {
    const found = await resolveSession(needs, reference)
    const parent = found.parentNativeId && sessionByNativeId(needs.db, found.agent, found.parentNativeId)
    const lane = laneOf(needs.db, found.id)
    const details = {
      session: viewSession(found),
      lane: lane ? { name: lane.name, hasBase: Boolean(lane.branch ?? laneBaseOf(needs.db, lane.id)) } : null,
      thread: viewThread(needs.db, threadOf(needs.db, found)),
      parent: parent ? viewSession(parent) : null,
      subagents: subagentsOf(needs.db, found).map((each) => ({ ...viewSession(each), callId: each.parentCallId })),
      transitions: lastTransitions(needs.db, found.id, TRANSITIONS_SHOWN).map((each) => ({
        ...each,
        time: isoTime(each.time),
      })),
    }
    return redacting ? redact(details).value : details
  },
})
