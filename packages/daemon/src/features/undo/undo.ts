import { HandshakeError } from '@handshake/core/errors'
import { ancestryOf, lineageOf } from '../../history/sessions/lineage.ts'
import type { Thread } from '../../history/sessions/threads.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'
import { addUndo } from '../../system/store/undos.ts'
import { type Manner, type Moved, moveTogether, type TogetherNeeds } from './together.ts'
import { type Turn, type TurnView, turnsOf, viewTurn } from './turns.ts'

export interface Travelled extends Moved {
  /** Those that go, or that come back. Oldest first. */
  turns: TurnView[]
}

/** Takes a thread's last turns out of its files, and out of a new copy of it in the agent that it is in. */
export async function undoTurns(
  needs: TogetherNeeds,
  thread: Thread,
  { count, keepFiles, ...manner }: Manner & { count: number; keepFiles?: boolean },
): Promise<Travelled> {
  const { db } = needs
  const { newest } = thread
  const all = turnsOf(db, ancestryOf(db, newest))
  const turns = all.slice(-count)
  const [first] = turns
  if (!first || count > all.length) throw beyondStart(all.length)

  const files = keepFiles ? undefined : filesBefore(first)
  const to = { session: first.session, agent: newest.agent, at: momentBefore(first), files }
  const moved = await moveTogether(needs, thread, to, manner)

  const { nativeId } = moved.restored
  const copy = nativeId && sessionByNativeId(db, newest.agent, nativeId)
  if (copy) {
    const replaced = lineageOf(db, newest).find(({ restoredFrom }) => restoredFrom === first.session.id)
    await db.lock.whenFree(() =>
      addUndo(db, {
        session: copy.id,
        undone: newest.id,
        replaces: replaced?.id ?? null,
        savedFiles: moved.files?.undoCheckpoint ?? null,
      }),
    )
  }
  return { ...moved, turns: turns.map(viewTurn) }
}

function beyondStart(turns: number): HandshakeError {
  return turns === 0
    ? new HandshakeError('UNDO_REFUSED', 'The conversation has no turn to undo.', '`handshake redo` reverses an undo.')
    : new HandshakeError(
        'UNDO_REFUSED',
        `The conversation has only ${turns} ${turns === 1 ? 'turn' : 'turns'}.`,
        `\`handshake undo ${turns}\` goes back to its start.`,
      )
}

function filesBefore(turn: Turn): Checkpoint {
  const { before } = turn
  if (before?.snapshot) return before
  throw new HandshakeError(
    'NO_SNAPSHOT',
    `No files were saved before ${JSON.stringify(viewTurn(turn).prompt)}. ${before?.problem ?? ''}`.trim(),
    'Choose another number of turns with `handshake log`, or pass --keep-files to take only the conversation back.',
  )
}

/** The place just before a prompt. Its files may have been saved with an earlier message, or not at all. */
function momentBefore({ session, prompt, before }: Turn): Checkpoint {
  const unsaved = { id: '', createdAt: prompt.time ?? Date.now(), snapshot: null, problem: null }
  const notes = { title: null, summary: null, decisions: null }
  return { ...(before ?? unsaved), ...notes, kind: 'prompt', session: session.id, head: prompt.parent }
}
