import { commandLineOf, type Process } from '@handshake/core/processes'
import type { Logger } from 'pino'
import type { Session, SessionName } from '../../model/session.ts'
import type { Agent, Hint } from '../../system/agents/agent.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import type { Database } from '../../system/store/database.ts'
import { noteHook } from '../../system/store/health.ts'
import { processOf } from '../../system/store/processes.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'
import { noteTurn } from '../../system/store/signs.ts'
import type { Admission } from './admission.ts'
import { beforePrompt } from './before-prompt.ts'
import { followHeadlessClients } from './headless-clients.ts'
import { applyHint } from './liveness.ts'
import { type AnnouncedResponses, isFresh } from './responses.ts'
import { isInDoubt } from './stalls.ts'

export type Hook = (agent: Agent, hint: Hint, time: number, process?: Process) => void

export interface HookOptions {
  db: Database
  exclusion: Exclusion
  log: Logger
  admission: Admission
  responses: AnnouncedResponses
  refresh(session: SessionName, path?: string): Promise<void>
  checkpoint(session: Session | undefined, kind: 'prompt'): void
  survey(): Promise<void>
  onSessionSeen(session: Session, time: number): void
  onTurnEnded?(session: SessionName): void
}

/** A hook is a hint: it says what no transcript would, and that the transcript is worth a look. */
export function receiveHooks(options: HookOptions): Hook {
  const { db, exclusion, log, admission, responses, refresh, checkpoint, survey, onSessionSeen } = options

  function announce({ name }: Agent, hint: Hint, time: number, process: Process | undefined): Session | undefined {
    const cwd = sessionByNativeId(db, name, hint.nativeId)?.cwd ?? hint.cwd
    const excluded = cwd ? exclusion.covers(cwd) : !exclusion.isEmpty()
    if (excluded || admission.refuses(name, hint.nativeId)) {
      noteHook(db, name, time)
      return undefined
    }
    const session = applyHint(db, name, hint, time, process)
    onSessionSeen(session, time)
    if (hint.event === 'response' && isFresh(time)) responses.expect(session, time)
    return session
  }

  /** By agent, the session whose turn its latest hook ended. */
  const justEnded = new Map<string, string | undefined>()

  /** Whether a hook ends a saved session's turn again, with no hook in between that began another. */
  function repeatsEnd({ name }: Agent, { event, nativeId }: Hint): boolean {
    const repeats = justEnded.get(name) === nativeId
    justEnded.set(name, event === 'response' ? nativeId : undefined)
    return repeats && Boolean(sessionByNativeId(db, name, nativeId)?.messageCount)
  }

  /** Whether a hook ends a turn that should be in the agent's store. Ask at once, while the agent may still run. */
  function promisesTurn({ name, oneOffOption }: Agent, hint: Hint, named: Process | undefined): boolean {
    if (hint.event !== 'response' || hint.isOneOff) return false
    const session = sessionByNativeId(db, name, hint.nativeId)
    if (!oneOffOption || session?.messageCount) return true
    // A spooled hook's agent may be gone. Then only an earlier hook names it, and it gets the benefit of the doubt.
    const process = named ?? (session && processOf(db, session.id))
    if (!process) return true
    const words = commandLineOf(process)
    return words.length > 0 && !words.includes(oneOffOption)
  }

  const withExit = followHeadlessClients()

  return (agent, given, time, process) => {
    const hint = withExit(agent, given, process)
    if (hint.event === 'response') options.onTurnEnded?.({ agent: agent.name, nativeId: hint.nativeId })
    // A hook's directory follows the shell, so while anything is excluded a new session's transcript speaks first.
    const atOnce = exclusion.isEmpty() || sessionByNativeId(db, agent.name, hint.nativeId)
    const announced = atOnce ? announce(agent, hint, time, process) : undefined
    const endsTurn = !repeatsEnd(agent, hint) && promisesTurn(agent, hint, process)
    function afterSaving(): void {
      const wanted = atOnce ? announced : announce(agent, hint, time, process)
      const session = sessionByNativeId(db, agent.name, hint.nativeId)
      if (session && hint.event === 'prompt') checkpoint(beforePrompt(db, session, time), 'prompt')
      if (wanted && hint.waitsForReset && session?.parentNativeId)
        announce(agent, { ...hint, nativeId: session.parentNativeId }, time, process)
      // A request that failed may leave no record.
      if (!session || !wanted || !endsTurn || session.status === 'error') return
      noteTurn(db, session, time)
      if (isInDoubt(db, agent.name)) void survey()
    }
    refresh({ agent: agent.name, nativeId: hint.nativeId }, hint.path)
      .then(() => db.lock.whenFree(afterSaving))
      .catch((err) => log.error({ err, agent: agent.name }, 'could not save a hook'))
  }
}
