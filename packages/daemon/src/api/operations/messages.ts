import { z } from 'zod'
import { conversationOf } from '../../history/sessions/lineage.ts'
import {
  afterUndo,
  placesIn,
  type Share,
  sharesAsSaved,
  sharesWithOriginals,
  viewInShare,
} from '../../history/sessions/reading.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { type MessageView, viewMessage } from '../../history/sessions/view.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { messagesWithIds } from '../../system/store/messages.ts'
import { stampsOf } from '../../system/store/spans.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { Count, Flag, operation, Reference } from './operation.ts'

const PAGE_CHARACTERS = 4_000_000

export const messages = operation({
  method: 'GET',
  summary: "Read a page of a session's messages, whole",
  input: Reference.extend({
    after: Count.optional().describe('The `next` of the page before.'),
    from: Count.min(1).optional().describe('Start at this message, or where it was.'),
    before: Count.optional().describe('The `previous` of the page after.'),
    last: Flag.optional().describe('Give the final page.'),
    limit: Count.min(1).max(1000).default(500),
    all: Flag.optional().describe('Include rewound turns.'),
    redact: Flag.optional(),
    view: z
      .enum(['saved', 'originals', 'current'])
      .default('saved')
      .describe("`originals` gives a copy's turns as they were first said. `current` also follows an undo or a redo."),
  }),
  async run(needs: LookupNeeds, { after, from, before, last, limit, all, view, redact: redacting, ...reference }) {
    const { db } = needs
    const named = await resolveSession(needs, reference)
    const session = view === 'current' ? afterUndo(db, named) : named
    const backwards = last || before !== undefined
    const { page, previous, next } = db.reading(() => {
      const shares = view === 'saved' ? sharesAsSaved(session, all) : sharesWithOriginals(db, session, all)
      const page = pageOf(db, shares, placesIn(db, shares, { after, from, before, limit, backwards }), view !== 'saved')
      if (backwards) page.reverse()
      const [first, final] = [page[0]?.id, page.at(-1)?.id]
      return {
        page,
        previous: first && placesIn(db, shares, { before: first, limit: 1, backwards: true }).length > 0 ? first : null,
        next: final && placesIn(db, shares, { after: final, limit: 1 }).length > 0 ? final : null,
      }
    })
    return {
      messages: redacting ? redact(page, knownSecrets(conversationOf(db, session))).value : page,
      previous,
      next,
    }
  },
})

function pageOf(
  db: Database,
  shares: Share[],
  places: ReturnType<typeof placesIn>,
  attributed: boolean,
): MessageView[] {
  const ids = places.map(({ id }) => id)
  const rows = new Map(messagesWithIds(db, ids).map((row) => [row.id, row]))
  const stamps = attributed ? stampsOf(db, ids, seedOf(shares)) : undefined
  const unabridgers = new Map(shares.map((share) => [share, unabridger(db, share.session)]))
  const page: MessageView[] = []
  let characters = 0
  for (const { id, share } of places) {
    const row = rows.get(id)
    const whole = row && unabridgers.get(share)?.(row)
    if (!whole) continue
    // An origin's turns count in its copy, even where it has since rewound them.
    const live = whole.live || share !== shares.at(-1)
    page.push(stamps ? { ...viewInShare(whole, share), live, stamp: stamps.get(id) } : viewMessage(whole))
    characters += JSON.stringify(whole.parts).length
    if (characters > PAGE_CHARACTERS) break
  }
  return page
}

/** How a copy's messages are shown depends on how far back its origins go. */
function seedOf([first]: readonly Share[]): string {
  return `${first?.session} ${first?.copied}`
}

export const messageStamps = operation({
  method: 'GET',
  summary: 'Say whether some messages of the `current` view have been rewound or revised since they were read',
  input: Reference.extend({
    from: Count.min(1).describe('The first of them.'),
    count: Count.min(1),
    sum: Count.optional().describe('Of their stamps. If it is still right, `stamps` is null.'),
  }),
  async run(needs: LookupNeeds, { from, count, sum, ...reference }) {
    const { db } = needs
    const session = afterUndo(db, await resolveSession(needs, reference))
    const stamps = db.reading(() => {
      const shares = sharesWithOriginals(db, session)
      const ids = placesIn(db, shares, { from, limit: count }).map(({ id }) => id)
      const byId = stampsOf(db, ids, seedOf(shares))
      return ids.map((id) => ({ id, stamp: byId.get(id) ?? 0 }))
    })
    return { stamps: stamps.reduce((total, { stamp }) => total + stamp, 0) === sum ? null : stamps }
  },
})
