import { z } from 'zod'
import { type LookupNeeds, resolveSession, type SessionReference } from '../../history/sessions/resolve.ts'
import { type Thread, threadOf } from '../../history/sessions/threads.ts'
import { archiveThread, pinThread, renameThread } from '../../history/sessions/tidying.ts'
import { type ThreadView, viewThread } from '../../history/sessions/view.ts'
import { refuseIfForgotten } from '../../system/store/forgotten.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { operation, Reference } from './operation.ts'

export const rename = operation({
  method: 'POST',
  summary: 'Give a thread a title that nothing else overwrites',
  input: Reference.extend({ title: z.string() }),
  run: (needs: LookupNeeds, { title, ...reference }) =>
    changeThread(needs, reference, (thread) => renameThread(needs.db, thread, title)),
})

export const pin = operation({
  method: 'POST',
  summary: 'Keep a thread at the top of lists, or stop doing so',
  input: Reference.extend({ pinned: z.boolean().default(true) }),
  run: (needs: LookupNeeds, { pinned, ...reference }) =>
    changeThread(needs, reference, (thread) => pinThread(needs.db, thread, pinned)),
})

export const archive = operation({
  method: 'POST',
  summary: 'Leave a thread out of lists, or bring it back',
  input: Reference.extend({ archived: z.boolean().default(true) }),
  run: (needs: LookupNeeds, { archived, ...reference }) =>
    changeThread(needs, reference, (thread) => archiveThread(needs.db, thread, archived)),
})

async function changeThread(
  needs: LookupNeeds,
  reference: SessionReference,
  change: (thread: Thread) => void,
): Promise<ThreadView> {
  const { db } = needs
  const session = await resolveSession(needs, reference)
  return db.lock.whenFree(() =>
    db.transaction(() => {
      refuseIfForgotten(db, session.id)
      const current = (): Thread => threadOf(db, sessionById(db, session.id) ?? session)
      change(current())
      return viewThread(db, current())
    }),
  )
}
