import { z } from 'zod'
import { emptyState, type Item, SCALARS, type Scalar, type State, type Version } from '../../model/context.ts'
import {
  addLedgerEntry,
  addVersion,
  hasLedgerEntry,
  ledgerAfter,
  ledgerIn,
  rolesOf,
  versionNumbered,
  versionsAfter,
  versionsOf,
} from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'

/** How many earlier saves a change names as seen. */
const MEMORY = 100
/** A mark counts the versions in multiples of this, and the ledger entries in what is left. */
const VERSIONS_UNIT = 2 ** 26
const PULLED = 'pulled:'

const Text = z.string().max(20_000)
const Items = z.array(z.object({ text: Text, tag: z.string().max(64) })).max(5000)
const Common = z.object({
  id: z.string().max(64),
  project: z.string().max(4096),
  role: z.string().max(64),
  savedAt: z
    .int()
    .min(0)
    .max(2 ** 42),
})

/** What one save changed, rather than what it left, so that another machine can merge it by the usual rule. */
const Change = Common.extend({
  fields: z.partialRecord(z.enum(SCALARS), Text),
  added: Items,
  removed: Items,
  seen: z.array(z.string().max(64)).max(MEMORY),
})
type Change = z.infer<typeof Change>

const Entry = Common.extend({
  entry: z.object({
    conversation_id: Text.nullable(),
    summary: Text,
    todos: z.array(Text),
    files_changed: z.array(Text),
    decisions: z.array(Text),
  }),
})

const AnyRecord = z.union([Entry, Change])
export type ContextRecord = z.infer<typeof AnyRecord>

/** What was saved on this machine since an earlier call gave `mark`. */
export function contextsSince(db: Database, mark: number | undefined = 0): { records: ContextRecord[]; mark: number } {
  const [versionCount, entryCount] = [Math.floor(mark / VERSIONS_UNIT), mark % VERSIONS_UNIT]
  const [versions, entries] = [versionsAfter(db, versionCount), ledgerAfter(db, entryCount)]
  return {
    records: [
      ...versions.filter(({ kind }) => kind !== 'pulled').map((version) => changeOf(db, version)),
      ...entries.filter(({ id, entry }) => entry.summary && !id.startsWith(PULLED)),
    ],
    mark: mark + versions.length * VERSIONS_UNIT + entries.length,
  }
}

/** All that a project has, wherever it was saved. */
export function contextsIn(db: Database, project: string): ContextRecord[] {
  const versions = rolesOf(db, project).flatMap((role) => versionsOf(db, { project, role }, { limit: -1 }))
  const entries = ledgerIn(db, project).filter(({ entry }) => entry.summary)
  return [
    ...versions.reverse().map((version) => changeOf(db, version)),
    ...entries.map((row) => ({ ...row, id: row.id.replace(PULLED, '') })),
  ]
}

export function isContextRecord(value: object): value is ContextRecord {
  return AnyRecord.safeParse(value).success
}

function changeOf(db: Database, version: Version): Change {
  const { id, project, role, savedAt, state } = version
  const earlier = Array.from({ length: Math.min(MEMORY, version.version - 1) }, (_, back) =>
    versionNumbered(db, version, version.version - 1 - back),
  )
  const before = earlier[0]?.state ?? emptyState()
  const without = (items: Item[], others: Item[]): Item[] =>
    items.filter(({ text, tag }) => !others.some((other) => other.text === text && other.tag === tag))
  return {
    id,
    project,
    role,
    savedAt,
    fields: Object.fromEntries(
      SCALARS.filter((field) => state[field] !== before[field]).map((field) => [field, state[field]]),
    ),
    added: without(state.open_todos, before.open_todos),
    removed: without(before.open_todos, state.open_todos),
    seen: earlier.flatMap((each) => each?.id ?? []),
  }
}

/** Merges another machine's records, each at most once, and says how many were new. `place` says where its projects are here. */
export function applyContexts(db: Database, records: readonly unknown[], place: (project: string) => string): number {
  return db.transaction(() => {
    let added = 0
    for (const record of z.array(AnyRecord).parse(records)) {
      const { id, savedAt } = record
      const scope = { project: place(record.project), role: record.role }
      if ('entry' in record) {
        const known = [id, PULLED + id].some((each) => hasLedgerEntry(db, each))
        if (known) continue
        addLedgerEntry(db, { ...scope, id: PULLED + id, savedAt, entry: record.entry })
        added++
        continue
      }
      const history = versionsOf(db, scope, { limit: -1 })
      if (history.some((version) => version.id === id)) continue
      addVersion(db, {
        ...scope,
        id,
        savedAt,
        version: history.length + 1,
        kind: 'pulled',
        base: null,
        state: merged(history, record),
      })
      added++
    }
    return added
  })
}

/** `history` is newest first. A change removes only items that its machine had seen, and the later writer of a field wins. */
function merged(history: readonly Version[], { fields, added, removed, seen, savedAt }: Change): State {
  const current = history[0]?.state ?? emptyState()
  const wasSeen = ({ text, tag }: Item): boolean =>
    seen.includes(tag) || removed.some((item) => item.text === text && item.tag === tag)
  const touched = new Set([...removed, ...added].map(({ text }) => text))
  const surviving = current.open_todos.filter((item) => !(touched.has(item.text) && wasSeen(item)))
  const state = {
    ...current,
    open_todos: [...surviving, ...added.filter(({ text }) => !surviving.some((item) => item.text === text))],
  }
  for (const field of SCALARS) {
    const writer = lastWriter(history, field)
    const isLater = !writer || seen.includes(writer.id) || savedAt >= writer.savedAt
    if (isLater) state[field] = fields[field] ?? current[field]
  }
  return state
}

function lastWriter(history: readonly Version[], field: Scalar): Version | undefined {
  return history.find(({ state }, index) => state[field] !== (history[index + 1]?.state[field] ?? ''))
}
