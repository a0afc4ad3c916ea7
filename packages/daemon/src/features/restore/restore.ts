import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Home } from '@handshake/core/home'
import { buildHandoff } from '../../handoff/build-handoff.ts'
import { carry, carryBrief, type Receipt } from '../../handoff/carry/carry.ts'
import { conversationUpTo, type GatherNeeds, readEvidence } from '../../handoff/gather.ts'
import type { Drift } from '../../history/drift/compare.ts'
import { ancestryOf } from '../../history/sessions/lineage.ts'
import type { Writer } from '../../system/agents/agent.ts'
import type { Bounds } from './budget.ts'
import type { DestinationNeeds } from './destination.ts'
import { missingGuidance } from './guidance.ts'
import { type Move, moveOf, type RestoreRequest } from './move.ts'
import { theOriginal } from './original.ts'
import { toolsLeftBehind } from './tools.ts'
import { type FollowUp, FROM_BRIEF, type Plan, write } from './write.ts'

export type RestoreNeeds = DestinationNeeds & GatherNeeds & { home: Home }

export interface Restored {
  agent: string
  /** Null where the agent will only choose it at launch, and in a dry run that would make a new session. */
  nativeId: string | null
  cwd: string
  /** Empty in a dry run that would make a new session. */
  command: string[]
  mode: Plan['mode']
  receipt: Receipt & Bounds
  /** How the tree differs from the checkpoint's. Null without a snapshot, and in a new worktree. */
  drift: Drift | null
  warnings: string[]
  dryRun: boolean
}

/** Makes a session resumable in an agent. Everything that can be refused is checked before anything is written. */
export async function restoreSession(
  needs: RestoreNeeds,
  request: RestoreRequest,
): Promise<{ restored: Restored; followUp?: FollowUp }> {
  const { session, at, redact: redacting, dryRun = false } = request
  const ancestry = ancestryOf(needs.db, session)
  const move = await moveOf(needs, ancestry, request)
  const { cwd, tree, relocation, warnings } = move.destination

  const unprompted = promptObstacle(move)
  let plan: Plan | undefined = unprompted ? undefined : await theOriginal(needs.db, ancestry, move)
  if (!plan) {
    const writer = await writerFor(move, unprompted)
    const conversation = conversationUpTo(needs.db, ancestry, at)
    // Git works on the tree while the raw records are searched.
    const [evidence, guidance] = await Promise.all([
      readEvidence(needs, ancestry, { at, conversation, git: tree.then(({ git }) => git) }),
      missingGuidance(needs, ancestry, conversation, move),
    ])
    const handoff = buildHandoff(evidence)
    const missing = toolsLeftBehind(needs, ancestry, move, evidence.messages)
    const cargo = {
      ...evidence,
      handoff,
      guidance,
      missing,
      budget: move.budget.tokens,
      model: move.model,
      redacting,
      relocation,
    }
    // On the request thread, requests are answered between the steps.
    await nextTurn()
    plan = writer ? { ...carry(cargo), writer, brief: () => carryBrief(cargo) } : carryBrief(cargo)
  }
  await nextTurn()
  const { drift, warnings: ofTree = [] } = await tree
  warnings.push(...ofTree, ...('source' in plan ? [] : move.budget.warnings))
  const { nativeId, command, followUp, instead } = await write(needs, plan, move)

  const { mode, receipt: carried } = instead ?? plan
  const receipt = { ...carried, ...move.budget.bounds }
  return {
    restored: { agent: move.agent.name, nativeId, cwd, command, mode, receipt, drift, warnings, dryRun },
    followUp,
  }
}

function promptObstacle({ request, agent, host: { cwd, env } }: Move): string | undefined {
  const { headless, options } = request
  return request.continue || headless ? agent.runner.promptObstacle?.({ cwd, env, headless, options }) : undefined
}

/** What is to write the copy, or nothing when the session starts from its brief. */
async function writerFor(
  { request, agent, host, destination }: Move,
  known: string | undefined,
): Promise<Writer | undefined> {
  if (request.brief) return undefined
  const { writer, label } = agent
  const obstacle =
    known ??
    (writer ? await writer.obstacle?.(host) : `${label} loads no session that is written from outside.`) ??
    (request.dryRun ? await writer?.askObstacle?.(host) : undefined)
  if (obstacle) destination.warnings.push(obstacle + FROM_BRIEF)
  return obstacle ? undefined : writer
}
