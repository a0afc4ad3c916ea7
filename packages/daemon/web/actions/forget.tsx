import { count } from '@handshake/core/count'
import { uniqueBy } from '@handshake/core/unique'
import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { whatGoes, whatRemains } from '../../src/features/forget/describe.ts'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { type Output, post } from '../data/api.ts'
import { useResource } from '../data/resource.ts'
import { returnToList } from '../shell/navigation.ts'
import type { Filter } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { Dialog } from './dialog.tsx'
import { FirstOf } from './first-of.tsx'
import { dropKept } from './kept.ts'
import { Problem } from './notices.tsx'
import { Preview, shown } from './preview.tsx'

type Plans = Output<'forget-sessions'>

export function Forget({ session, list }: { session: string; list: Filter }): JSX.Element {
  const [wholeThread, setWholeThread] = useState(false)
  const preview = useResource(session, async () => {
    const plan = (threads: boolean): Promise<Plans> =>
      post('forget-sessions', { sessions: [session], threads, dryRun: true })
    const [alone, thread] = await Promise.all([plan(false), plan(true)])
    return { alone, thread }
  })
  const { busy, failure, run } = useAction<Plans>()

  const going = shown(preview)?.[wholeThread ? 'thread' : 'alone'] ?? []
  // By their ids, so that a session which has joined the thread since the preview stays.
  const sessions = going.map((plan) => plan.session.id)
  function done(): void {
    for (const id of sessions) dropKept(id)
    returnToList(list)
  }
  const confirm = (): void => run(() => post('forget-sessions', { sessions }), { done })
  const button = (
    <Button look="danger" busy={busy} unavailable={going.length === 0} press={confirm}>
      Forget {going.length > 1 ? count(going.length, 'session') : 'this session'}
    </Button>
  )
  return (
    <Dialog title="Forget for good?" busy={busy} buttons={button}>
      <Problem of={failure} />
      <Preview from={preview}>
        {({ thread }) => (
          <>
            <p>This erases what Handshake has saved, and it is never saved again. It cannot be undone.</p>
            {thread.length > 1 && (
              <label class="check">
                <input
                  type="checkbox"
                  checked={wholeThread}
                  disabled={busy}
                  onChange={(event) => setWholeThread(event.currentTarget.checked)}
                />
                Forget the whole thread, in every agent ({count(thread.length, 'session')})
              </label>
            )}
            <FirstOf label="What is erased" items={going}>
              {(plan) => (
                <div class="erased">
                  <Named session={plan.session} />
                  {whatGoes(plan).map((line) => (
                    <p key={line}>{line}</p>
                  ))}
                  {whatRemains(plan).map((line) => (
                    <p key={line} class="muted">
                      {line}
                    </p>
                  ))}
                </div>
              )}
            </FirstOf>
            <Staying label="Sessions restored from it keep their own copy" of={going.flatMap(({ copies }) => copies)} />
            <Staying label="Earlier sessions of this thread stay" of={going.flatMap(({ earlier }) => earlier)} />
          </>
        )}
      </Preview>
    </Dialog>
  )
}

function Staying({ label, of: sessions }: { label: string; of: SessionView[] }): JSX.Element {
  return (
    <>
      {sessions.length > 0 && <h3>{label}</h3>}
      <FirstOf label={label} items={uniqueBy('id', sessions)}>
        {(session) => <Named session={session} />}
      </FirstOf>
    </>
  )
}

function Named({ session }: { session: SessionView }): JSX.Element {
  return (
    <p class="named">
      <strong>{titleOf(session)}</strong>
      <Agent name={session.agent} />
      <code class="muted">{session.id}</code>
    </p>
  )
}
