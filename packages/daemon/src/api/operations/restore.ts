import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { type Applied, type ApplyNeeds, applySession } from '../../features/restore/apply.ts'
import { headStart } from '../../features/restore/head-start.ts'
import type { RestoreRequest } from '../../features/restore/move.ts'
import { type Restored, type RestoreNeeds, restoreSession } from '../../features/restore/restore.ts'
import { isShort } from '../../features/restore/short.ts'
import { sessionsOpenIn } from '../../features/rewind/open-sessions.ts'
import { tellOfRewind } from '../../features/rewind/tell.ts'
import { MIN_BUDGET } from '../../handoff/carry/carry.ts'
import type { PendingHints } from '../../handoff/pending-hints.ts'
import type { TopicNeeds } from '../../handoff/topics/read-edits.ts'
import { saveTopicEdits } from '../../handoff/topics/read-edits.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { Recorder } from '../../history/checkpoints/recorder.ts'
import { resolveMoment } from '../../history/checkpoints/resolve.ts'
import type { LookupNeeds } from '../../history/sessions/resolve.ts'
import { unarchiveResumed } from '../../history/sessions/tidying.ts'
import { viewSession } from '../../history/sessions/view.ts'
import { requireAgent } from '../../system/agents/index.ts'
import type { JobRunner } from '../jobs.ts'
import { AbsolutePath, operation, Reference, type Visitor } from './operation.ts'

export type RestoreOperationNeeds = LookupNeeds &
  RestoreNeeds &
  TopicNeeds & {
    recorder: Pick<Recorder, 'settled'>
    capture: Pick<Capture, 'refresh'>
    notes: PendingHints
    jobs: JobRunner
  }

const SNAPSHOT_WAIT = 2000

export const CallerEnvironment = z
  .record(z.string(), z.string())
  .optional()
  .describe("The caller's PATH and the variables that locate the agent's files or choose its model.")

export const restore = operation({
  method: 'POST',
  summary: 'Make a session resumable in an agent, and give the command that resumes it',
  input: Reference.extend({
    agent: z.string(),
    at: z.string().optional().describe('Carry the conversation only up to this checkpoint.'),
    worktree: AbsolutePath.optional().describe("Build the checkpoint's files in a new git worktree here."),
    apply: z.boolean().optional().describe("First bring the session's branch, commits and files into the worktree."),
    budget: z.int().min(MIN_BUDGET, `give at least ${MIN_BUDGET} tokens`).optional(),
    brief: z.boolean().optional().describe('Start from the brief alone.'),
    redact: z.boolean().default(true),
    instructions: z
      .boolean()
      .optional()
      .describe('False leaves out the instruction files, skills and mentioned files that the agent would lack.'),
    dryRun: z.boolean().optional(),
    launches: z
      .boolean()
      .optional()
      .describe('The caller runs the command at once, so the agent need not be asked whether it knows the session.'),
    continue: z.boolean().optional().describe('The command starts the agent working on the interrupted request.'),
    headless: z
      .boolean()
      .optional()
      .describe('The command works without a screen, and then exits. Implies `continue`.'),
    options: z.array(z.string()).optional().describe("The agent's own options, to put into the command."),
    standalone: z.boolean().optional().describe('The command does the work itself, not through a shared server.'),
    dir: AbsolutePath.optional().describe("Where to carry on. Default: the session's own directory."),
    env: CallerEnvironment,
  }),
  async run(
    needs: RestoreOperationNeeds & Omit<ApplyNeeds, 'restore'> & Visitor,
    { session: reference, cwd, agent: name, at: moment, apply, ...options },
  ) {
    const agent = requireAgent(name)
    const scope = { cwd, dir: options.dir, writesFiles: apply || options.worktree !== undefined }
    const { session, checkpoint: at } = await resolveMoment(needs, { session: reference, ...scope }, moment)
    await snapshotsTaken(needs)
    const request = { ...options, session, agent: agent.name, cwd, at, env: needs.shell ?? options.env }
    const restored: Restored & Partial<Applied> = apply
      ? await applying(needs, request)
      : (await runRestore(needs, request)).restored
    return { ...restored, label: agent.label, source: viewSession(session) }
  },
})

async function applying(
  needs: RestoreOperationNeeds & Omit<ApplyNeeds, 'restore'>,
  request: RestoreRequest,
): Promise<Applied> {
  const restore = async (each: RestoreRequest): Promise<Restored> => (await runRestore(needs, each)).restored
  const restored = await applySession({ ...needs, restore }, request)
  const { applied, nativeId, dryRun } = restored
  const others = sessionsOpenIn(needs.db, applied.root, applied.changes).filter((each) => each.nativeId !== nativeId)
  const deed = "The user ran `handshake restore --apply`, which brought in another session's branch and files."
  if (!dryRun) tellOfRewind(needs.notes, others, deed, applied)
  return restored
}

/** The last response may still be having its snapshot taken. */
export async function snapshotsTaken({ recorder }: RestoreOperationNeeds): Promise<void> {
  await Promise.race([recorder.settled(), delay(SNAPSHOT_WAIT)])
}

/** Runs the job. A copy that it wrote is still being saved until `saving` resolves. */
export async function runRestore(
  needs: RestoreOperationNeeds,
  request: RestoreRequest,
): Promise<{ restored: Restored; saving?: Promise<void> }> {
  await needs.db.lock.whenFree(() => saveTopicEdits(needs, request.session))
  const { restored, followUp } = await restoreJob(needs, request)
  if (!request.dryRun) await needs.db.lock.whenFree(() => unarchiveResumed(needs.db, request.session))
  if (followUp?.kind === 'save') return { restored, saving: needs.capture.refresh(followUp.session, followUp.path) }
  if (followUp) needs.notes.leave(followUp.session, followUp.note)
  return { restored }
}

function restoreJob(needs: RestoreOperationNeeds, request: RestoreRequest): ReturnType<typeof restoreSession> {
  const { db, jobs } = needs
  if (request.worktree === undefined && isShort(db, request.session))
    return jobs.runHere('restore', (config) => restoreSession({ ...needs, config }, request))
  // First, so that the thread does not wait for git to be started.
  jobs.warmUp()
  return jobs.run('restore', { ...request, ...headStart(needs, request) })
}
