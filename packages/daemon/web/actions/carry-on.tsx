import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { SessionView, ThreadView } from '../../src/history/sessions/view.ts'
import { post } from '../data/api.ts'
import { useAgentLabel } from '../data/overview.ts'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { useKept } from './kept.ts'
import { Problem, Warnings } from './notices.tsx'
import { type Carried, Receipt } from './receipt.tsx'

export interface Move {
  session: string
  agent: string
  at?: string
  dir?: string
  continue: boolean
}

/** The last move that was made from a session, and how long the session was then. */
interface Made {
  move: Move
  carried: Carried
  messageCount: number
}

interface Props {
  session: SessionView
  thread: ThreadView
  /** Without one, something is still to be chosen or installed. */
  move: Move | undefined
}

const WAYS = {
  write: async (move: Move): Promise<Carried> => ({ restored: await post('restore', move) }),
  lane: (move: Move): Promise<Carried> => post('start-lane', move),
}

export function CarryOn({ session, thread, move }: Props): JSX.Element {
  const { busy, failure, result, run } = useAction<Carried>()
  const [pressed, setPressed] = useState<keyof typeof WAYS>()
  const [made, keep] = useKept<Made>('receipt', session.id)
  const cautions = useCautions(session, thread, made)
  const carried = result ?? made?.carried
  const { messageCount } = session
  const isRepeat =
    made?.carried.restored.mode === 'native' &&
    made.messageCount === messageCount &&
    JSON.stringify(made.move) === JSON.stringify(move)

  function carry(way: keyof typeof WAYS): void {
    if (!move) return
    setPressed(way)
    run(() => WAYS[way](move), {
      // The drift is soon out of date, and has no bound on its size.
      done: ({ restored, lane }) =>
        keep({ move, messageCount, carried: { lane, restored: { ...restored, drift: null } } }),
    })
  }
  const pressing = (way: keyof typeof WAYS) => ({
    busy: busy && pressed === way,
    unavailable: busy || !move,
    press: () => carry(way),
  })

  return (
    <div class="carry-on">
      <Warnings of={move?.at ? [] : cautions} />
      <div class="buttons">
        <Button look={isRepeat ? undefined : 'primary'} {...pressing('write')}>
          {isRepeat ? 'Write another copy' : 'Write the session'}
        </Button>
        <Button {...pressing('lane')}>Start in a lane</Button>
      </div>
      <p class="muted">
        Writing it gives you the command that resumes it. A lane also starts the agent, in the background.
      </p>
      <Problem of={failure} />
      {carried && <Receipt of={carried} isNew={carried === result} />}
    </div>
  )
}

/** What carrying on from the end of the session would miss. */
function useCautions(session: SessionView, thread: ThreadView, made: Made | null): string[] {
  const [own, latest] = [useAgentLabel(session.agent), useAgentLabel(thread.agent)]
  if (made)
    return made.messageCount < session.messageCount && made.carried.restored.mode !== 'resumed'
      ? ['This session has gone on since the copy below was written.']
      : []
  if (thread.id !== session.id)
    return [`This thread was later carried on in ${latest}. Whatever was said there is not part of this session.`]
  return session.status === 'running' ? [`${own} is still at work on this. A copy has only what is saved so far.`] : []
}
