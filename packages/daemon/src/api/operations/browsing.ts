import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import { installedAgents } from '../../handoff/attention/standing.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { countThreads } from '../../history/sessions/count-threads.ts'
import { lineageOf, withDescendants } from '../../history/sessions/lineage.ts'
import { projectFilter } from '../../history/sessions/project-filter.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { viewSession } from '../../history/sessions/view.ts'
import { allowanceOf, viewAllowance } from '../../history/usage/allowance.ts'
import { agents } from '../../system/agents/index.ts'
import type { Database } from '../../system/store/database.ts'
import { changeCount, countsBy, restoredCopiesOf } from '../../system/store/session-queries.ts'
import { Flag, operation, Project, Reference, type Visitor } from './operation.ts'
import { CallerEnvironment } from './restore.ts'
import { agentFilter } from './sessions.ts'

export const revision = operation({
  method: 'GET',
  summary: 'Give a value that changes whenever anything is saved',
  input: z.object({}),
  run: ({ db }: { db: Database }) => ({ revision: `${process.pid}:${changeCount(db)}` }),
})

const CallersPath = z.object({
  path: z.string().optional().describe("The caller's PATH, to find installed agents on."),
})

interface BrowsingNeeds extends Visitor {
  db: Database
  env: Environment
  capture: Capture
}

export const agentNames = operation({
  method: 'GET',
  summary: 'List the names that the agents go by',
  input: z.object({}),
  run: ({ db }: { db: Database }) => namesOf(countsBy(db, 'agent').map(({ value }) => value)),
})

export const agentChoices = operation({
  method: 'GET',
  summary: 'List the agents, with what it takes to choose one',
  input: CallersPath,
  async run({ db, env, shell, capture }: BrowsingNeeds, { path }) {
    await capture.current()
    return choicesOf(db, path ?? shell?.PATH ?? env.PATH)
  },
})

export const overview = operation({
  method: 'GET',
  summary: 'Count sessions and threads by project and by agent',
  input: CallersPath.extend({
    project: Project.optional().describe("Count only this project's threads for each agent."),
    agent: z.string().optional().describe("Count only this agent's threads for each project."),
    archived: Flag.optional().describe('Count the archived threads for each, instead of the others.'),
  }),
  async run(needs: BrowsingNeeds & FinderNeeds, { path, archived, ...named }) {
    const { db, env, shell, capture } = needs
    await capture.current()
    const filter = { archived, agent: agentFilter(db, named.agent), project: await projectFilter(needs, named.project) }
    const count = db.reading(() => countThreads(db))
    return {
      threads: count({}),
      archived: count({ archived: true }),
      ...((filter.agent || filter.project) && { archivedMatching: count({ ...filter, archived: true }) }),
      projects: countsBy(db, 'project').map(({ value: project, count: sessions }) => ({
        project,
        count: sessions,
        threads: count({ ...filter, project }),
      })),
      agents: choicesOf(db, path ?? shell?.PATH ?? env.PATH).map((agent) => ({
        ...agent,
        threads: count({ ...filter, agent: agent.name }),
      })),
      stalls: capture.stalls(),
    }
  },
})

interface AgentChoice extends ReturnType<typeof viewAllowance> {
  name: string
  label: string
  colour: string | null
  aliases: readonly string[]
  /** Of its sessions. */
  count: number
  installed: boolean
  restorable: boolean
}

/** Of ours, and of any other tool among those that have sessions. */
function namesOf(saved: Iterable<string>): Pick<AgentChoice, 'name' | 'label' | 'aliases'>[] {
  return [...new Set([...agents.map(({ name }) => name), ...saved])].map((name) => {
    const { label = name, aliases = [] } = agents.find((agent) => agent.name === name) ?? {}
    return { name, label, aliases }
  })
}

function choicesOf(db: Database, path: string | undefined): AgentChoice[] {
  const installed = installedAgents({ PATH: path })
  const counts = new Map(countsBy(db, 'agent').map(({ value, count }) => [value, count]))
  return namesOf(counts.keys()).map(({ name, label, aliases }) => {
    const ours = agents.find((agent) => agent.name === name)
    return {
      name,
      label,
      colour: ours?.colour ?? null,
      aliases,
      count: counts.get(name) ?? 0,
      installed: installed.includes(name),
      restorable: ours !== undefined,
      ...viewAllowance(allowanceOf(db, name)),
    }
  })
}

export const lineage = operation({
  method: 'GET',
  summary: "Give a session's origins, itself and its copies, oldest first",
  input: Reference.extend({ siblings: Flag.optional().describe("Also give its origins' other copies.") }),
  async run(needs: LookupNeeds, { siblings, ...reference }) {
    const line = lineageOf(needs.db, await resolveSession(needs, reference))
    const copies = withDescendants(siblings ? line.slice(0, 1) : line.slice(-1), (each) =>
      restoredCopiesOf(needs.db, each).filter(({ messageCount }) => messageCount > 0),
    )
    return [...(siblings ? [] : line.slice(0, -1)), ...copies].map(viewSession)
  },
})

export const pageLink = operation({
  method: 'POST',
  summary: 'Make a link that signs one browser in to the page',
  input: z.object({ env: CallerEnvironment }),
  run: ({ links }: { links: { issue(visitor: Visitor): string } }, { env }) => ({
    path: `/sign-in?code=${links.issue({ shell: env })}`,
  }),
})
