import type { JSX } from 'preact'
import { useRef } from 'preact/hooks'
import type { ThreadView } from '../../src/history/sessions/view.ts'
import { type Output, post } from '../data/api.ts'
import type { Filter } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { useDialog } from './dialog.tsx'
import { Forget } from './forget.tsx'
import { useKept } from './kept.ts'
import { Problem } from './notices.tsx'
import { Rename } from './rename.tsx'

/** A thread's name, with the ways to tidy it. `list` is where to go once the session is forgotten. */
export function Heading({ details, list }: { details: Output<'session'>; list: Filter }): JSX.Element {
  const { thread, parent } = details
  const session = details.session.id
  const show = useDialog()
  const [draft, setDraft] = useKept<string>('title', session)
  const renaming = useRef<HTMLButtonElement>(null)
  const { busy, failure, result, run } = useAction<ThreadView>()

  function stopRenaming(): void {
    setDraft(null)
    renaming.current?.focus()
  }

  return (
    <div class="heading">
      <h1 class={draft === null ? undefined : 'unseen'}>{titleOf(thread)}</h1>
      {draft !== null && <Rename session={session} title={draft} edit={setDraft} close={stopRenaming} />}
      <div class="tidying">
        <Button ref={renaming} look="quiet" icon="pencil" press={() => setDraft(draft ?? thread.title ?? '')}>
          Rename
        </Button>
        {/* A subagent is in no list. */}
        {!parent && (
          <>
            <Button
              look="quiet"
              icon="pin"
              unavailable={busy}
              press={() => run(() => post('pin', { session, pinned: !thread.pinned }))}
            >
              {thread.pinned ? 'Unpin' : 'Pin'}
            </Button>
            <Button
              look="quiet"
              icon="archive"
              unavailable={busy}
              press={() => run(() => post('archive', { session, archived: !thread.archived }))}
            >
              {thread.archived ? 'Unarchive' : 'Archive'}
            </Button>
          </>
        )}
        <Button look="quiet" icon="bin" press={() => show(<Forget session={session} list={list} />)}>
          Forget
        </Button>
      </div>
      <Problem of={failure} />
      <p class="unseen" role="status">
        {result && (result.pinned ? 'Pinned.' : result.archived ? 'Archived.' : 'Listed by its age.')}
      </p>
    </div>
  )
}
