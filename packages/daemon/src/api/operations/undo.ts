import { z } from 'zod'
import { sessionsOpenIn } from '../../features/rewind/open-sessions.ts'
import type { RewindNeeds } from '../../features/rewind/rewind.ts'
import { tellOfRewind } from '../../features/rewind/tell.ts'
import { redoTurns } from '../../features/undo/redo.ts'
import { positionOf, type Target, threadToMove } from '../../features/undo/thread-here.ts'
import type { TogetherNeeds } from '../../features/undo/together.ts'
import { type Travelled, undoTurns } from '../../features/undo/undo.ts'
import type { DriftNeeds } from '../../history/drift/drift.ts'
import type { Thread } from '../../history/sessions/threads.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { AbsolutePath, operation } from './operation.ts'
import { CallerEnvironment, type RestoreOperationNeeds, runRestore, snapshotsTaken } from './restore.ts'

type Needs = RestoreOperationNeeds & RewindNeeds & DriftNeeds

const Input = z.object({
  cwd: AbsolutePath.describe('A directory of the worktree.'),
  session: z.string().optional().describe("A session of the thread. Default: the worktree's latest."),
  position: z.string().optional().describe("A dry run's `position`: refuse if the conversation has moved on since."),
  force: z.boolean().optional().describe('Go ahead although the session seems to be in the middle of a turn.'),
  dryRun: z.boolean().optional().describe('Only say what would change.'),
  launches: z.boolean().optional().describe('The caller runs the command at once.'),
  env: CallerEnvironment,
})

async function travel(
  needs: Needs,
  target: Target,
  deed: string,
  move: (needs: TogetherNeeds, thread: Thread) => Promise<Travelled>,
) {
  const thread = await threadToMove(needs, target)
  await snapshotsTaken(needs)
  const restore: TogetherNeeds['restore'] = async (request) => {
    const { restored, saving } = await runRestore(needs, request)
    await saving
    return restored
  }
  const { restored, ...travelled } = await move({ ...needs, restore }, thread)
  const { agent, nativeId, cwd, command, warnings, dryRun } = restored
  const { files } = travelled
  if (files && !dryRun) {
    const isNew = (each: { nativeId: string }): boolean => restored.mode === 'native' && each.nativeId === nativeId
    const others = sessionsOpenIn(needs.db, files.root, files.changes).filter((each) => !isNew(each))
    tellOfRewind(needs.notes, others, deed, files)
  }
  const { id: sessionId, title } = thread.newest
  const { label } = requireAgent(agent)
  const position = positionOf(thread)
  return { sessionId, title, position, ...travelled, agent, label, nativeId, cwd, command, warnings, dryRun }
}

export const undo = operation({
  method: 'POST',
  summary: "Take a thread's files and conversation back some turns, and give the command that opens it there",
  input: Input.extend({
    turns: z.int().min(1).default(1),
    keepFiles: z.boolean().optional().describe('Take only the conversation back.'),
  }),
  run: (needs: Needs, { turns: count, keepFiles, env, dryRun, launches, ...target }) =>
    travel(
      needs,
      target,
      'The user ran `handshake undo`, which put files back as they were earlier.',
      (needs, thread) => undoTurns(needs, thread, { count, keepFiles, env, dryRun, launches }),
    ),
})

export const redo = operation({
  method: 'POST',
  summary: "Reverse a thread's last undo, and give the command that opens the full conversation",
  input: Input,
  run: (needs: Needs, { env, dryRun, launches, ...target }) =>
    travel(
      needs,
      target,
      'The user ran `handshake redo`, which put files back as they were before the last undo.',
      (needs, thread) => redoTurns(needs, thread, { env, dryRun, launches }),
    ),
})
