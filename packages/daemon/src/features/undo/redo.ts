import { HandshakeError } from '@handshake/core/errors'
import { resolveCheckpoint } from '../../history/checkpoints/resolve.ts'
import { ancestryOf } from '../../history/sessions/lineage.ts'
import type { Thread } from '../../history/sessions/threads.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { markRedone, undoOf } from '../../system/store/undos.ts'
import { type Manner, moveTogether, type TogetherNeeds } from './together.ts'
import { turnsOf, viewTurn } from './turns.ts'
import type { Travelled } from './undo.ts'

/** Reverses a thread's last undo, as long as no turn has been taken since. */
export async function redoTurns(needs: TogetherNeeds, thread: Thread, manner: Manner): Promise<Travelled> {
  const { db } = needs
  const undo = thread.path.flatMap(({ id }) => undoOf(db, id) ?? []).findLast(({ redoneAt }) => redoneAt === null)
  const session = undo && sessionById(db, undo.undone)
  if (!undo || !session) {
    throw new HandshakeError(
      'UNDO_REFUSED',
      'There is no undo to reverse in this conversation.',
      '`handshake log` lists the files that a rewind saved.',
    )
  }
  const [present, full] = [turnsOf(db, ancestryOf(db, thread.newest)), turnsOf(db, ancestryOf(db, session))]
  const prompts = new Set(full.map(({ prompt }) => prompt.id))
  if (present.some(({ prompt }) => !prompts.has(prompt.id))) {
    const files = undo.savedFiles ? `, and \`handshake rewind ${undo.savedFiles}\` brings its files back` : ''
    throw new HandshakeError(
      'UNDO_REFUSED',
      'The conversation has gone on since the undo, and a redo would drop those turns.',
      `\`handshake restore ${session.id}\` opens it as it was before the undo${files}.`,
    )
  }

  const files = undo.savedFiles ? resolveCheckpoint(db, undo.savedFiles) : undefined
  const moved = await moveTogether(needs, thread, { session, agent: session.agent, files }, manner)
  if (!manner.dryRun) await db.lock.whenFree(() => markRedone(db, undo.session, Date.now()))
  return { ...moved, turns: full.slice(present.length).map(viewTurn) }
}
