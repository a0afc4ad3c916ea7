import type { Environment } from '@handshake/core/environment'
import { z } from 'zod'
import { planRun as plan, type RunNeeds } from '../../features/failover/plan.ts'
import type { Launch, Runs, Standing } from '../../features/failover/runs.ts'
import { callerEnvironment } from '../../features/restore/host.ts'
import type { Capture } from '../../history/capture/capture.ts'
import { type SessionView, viewSession } from '../../history/sessions/view.ts'
import { allowanceOf, viewAllowance } from '../../history/usage/allowance.ts'
import { agents, requireAgent } from '../../system/agents/index.ts'
import { programName } from '../../system/agents/program.ts'
import type { Database } from '../../system/store/database.ts'
import { lastMessages } from '../../system/store/messages.ts'
import { AbsolutePath, operation } from './operation.ts'

const PATIENCE = 25_000
const RECENT_MESSAGES = 20

const Locations = z.record(z.string(), z.string()).default({}).describe("The caller's PATH and location variables.")

const Launched = z.object({
  agent: z.string(),
  pid: z.int().min(2).describe("The agent's process."),
  since: z.int().describe('When it was started, in epoch milliseconds.'),
  nativeId: z.string().optional().describe('The session that it was told to resume, or was last known to have.'),
  env: Locations,
})

function launchOf({ env }: { env: Environment }, launched: z.infer<typeof Launched>): Launch {
  const agent = requireAgent(launched.agent)
  return { ...launched, agent, env: callerEnvironment(env, agent, launched.env) }
}

interface Work {
  session: SessionView
  limited: boolean
  /** Whether the model has said anything since the launch. */
  replied: boolean
  resumeCommand: string[]
}

function viewWork(db: Database, { agent, since, env }: Launch, { session, limited }: Standing): Work {
  const recent = lastMessages(db, session.id, RECENT_MESSAGES)
  return {
    session: viewSession(session),
    limited,
    replied: recent.some(({ role, carried, time = 0 }) => role === 'assistant' && !carried && time >= since),
    resumeCommand: [programName(agent, env), ...agent.runner.workArguments({ nativeId: session.nativeId, env })],
  }
}

export const planRun = operation({
  method: 'POST',
  summary: 'Give the command that `handshake run` starts, and the agents that may take its work over',
  input: z.object({
    agent: z.string().optional(),
    next: z.array(z.string()).optional(),
    yes: z.boolean().default(false),
    args: z.array(z.string()).default([]),
    cwd: AbsolutePath,
    env: Locations,
  }),
  run: (needs: RunNeeds, request) => plan(needs, request),
})

export const followRun = operation({
  method: 'POST',
  summary: 'Wait a while for a running agent to hit a usage limit, or to turn to another session',
  input: Launched,
  async run(needs: { db: Database; env: Environment; runs: Runs }, launched) {
    const launch = launchOf(needs, launched)
    const news = await needs.runs.newsOf(launch, PATIENCE)
    return news ? viewWork(needs.db, launch, news) : null
  },
})

export const endRun = operation({
  method: 'POST',
  summary: 'Save the sessions of an agent that has ended, and say how it left them',
  input: Launched,
  async run(needs: { db: Database; env: Environment; runs: Runs; capture: Capture }, launched) {
    const { db, runs, capture } = needs
    const launch = launchOf(needs, launched)
    await capture.current()
    await Promise.all(runs.sessionsOf(launch).map((session) => capture.refresh(session)))
    const standing = runs.end(launch)
    return standing ? viewWork(db, launch, standing) : null
  },
})

export const allowances = operation({
  method: 'GET',
  summary: 'Say which agents are at a usage limit, and until when',
  input: z.object({}),
  run: ({ db }: { db: Database }) =>
    agents.map(({ name }) => ({ agent: name, ...viewAllowance(allowanceOf(db, name)) })),
})
