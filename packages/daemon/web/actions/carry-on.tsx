import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { post } from '../data/api.ts'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { Problem } from './notices.tsx'
import { type Carried, Receipt } from './receipt.tsx'

export interface Move {
  session: string
  agent: string
  at?: string
  continue: boolean
}

const WAYS: { label: string; look?: 'primary'; carry(move: Move): Promise<Carried> }[] = [
  { label: 'Write the session', look: 'primary', carry: async (move) => ({ restored: await post('restore', move) }) },
  { label: 'Start in a lane', carry: (move) => post('start-lane', move) },
]

/** Without a `move`, something is still to be chosen or installed. */
export function CarryOn({ move }: { move: Move | undefined }): JSX.Element {
  const { busy, failure, result, run } = useAction<Carried>()
  const [pressed, setPressed] = useState<string>()
  return (
    <div class="carry-on">
      <div class="buttons">
        {WAYS.map(({ label, look, carry }) => (
          <Button
            key={label}
            look={look}
            busy={busy && label === pressed}
            unavailable={busy || !move}
            press={() => {
              setPressed(label)
              if (move) run(() => carry(move))
            }}
          >
            {label}
          </Button>
        ))}
      </div>
      <p class="muted">
        Writing it gives you the command that resumes it. A lane also starts the agent, in the background.
      </p>
      <Problem of={failure} />
      {result && <Receipt of={result} />}
    </div>
  )
}
