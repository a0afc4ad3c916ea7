import { emptyState, SCALARS, type Scope, type State, type Version } from '../../model/context.ts'
import { partsOf } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import {
  blankLedgerEntry,
  ledgerAfter,
  setState,
  versionsAfter,
  versionsOf,
  writersOfSaves,
} from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { messagesMentioning } from '../../system/store/messages.ts'
import { unabridger } from '../../system/store/whole-messages.ts'

/** Some agents date a message by the end of its tool calls. */
const CALL_DURATION = 60_000

/** What sessions wrote into projects' contexts and ledgers, which outlive them. */
export interface ContextNotes {
  versions: Version[]
  /** Ids. */
  entries: string[]
}

interface Call {
  time: number
  /** The input as JSON, without spacing. */
  input: string
}

/** A version or a ledger entry, with the words that it brought. */
interface Save {
  id: string
  savedAt: number
  texts: string[]
}

/** A save is a session's if it was seen to come from it, or else if the session holds the tool call with its words. */
export function contextNotesOf(db: Database, sessions: readonly Session[]): ContextNotes {
  const names = sessions.flatMap(({ id, nativeId }) => [id, nativeId])
  const writers = writersOfSaves(db)
  const versions = versionsAfter(db, 0)
  const entries = ledgerAfter(db, 0).filter(({ entry }) => entry.summary)
  const unclaimed = (saves: Save[]): Save[] => saves.filter(({ id, texts }) => !writers.has(id) && texts.length > 0)
  const called = (tool: string, saves: Save[]): string[] =>
    sessions.flatMap((session) => callsOf(db, session, tool)).flatMap((call) => saveMadeBy(call, saves)?.id ?? [])
  const found = new Set([
    ...called('session_save_handoff', unclaimed(asSaves(versions))),
    ...called('session_save_ledger', unclaimed(entries.map((row) => ({ ...row, texts: [row.entry.summary] })))),
    ...entries.filter(({ entry }) => names.includes(entry.conversation_id ?? '')).map(({ id }) => id),
  ])
  const isOwn = ({ id }: { id: string }): boolean => found.has(id) || names.includes(writers.get(id) ?? '')
  return { versions: versions.filter(isOwn), entries: entries.filter(isOwn).map(({ id }) => id) }
}

/** Leaves every version as it would be had those words never been saved. Rows stay, so numbers and ids still hold. */
export function eraseContextNotes(db: Database, { versions, entries }: ContextNotes): void {
  for (const id of entries) blankLedgerEntry(db, id)
  const ids = new Set(versions.map(({ id }) => id))
  for (const scope of new Map(versions.map((version) => [keyOf(version), version])).values()) {
    const erased = new Set<string>()
    let [before, kept] = [emptyState(), emptyState()]
    for (const version of versionsOf(db, scope, { limit: -1 }).reverse()) {
      if (ids.has(version.id)) for (const text of textsAdded(before, version.state)) erased.add(text)
      before = version.state
      const state = { ...before, open_todos: before.open_todos.filter(({ text }) => !erased.has(text)) }
      for (const field of SCALARS) if (erased.has(state[field])) state[field] = kept[field]
      setState(db, version, state)
      kept = state
    }
  }
}

function callsOf(db: Database, { id, startedAt }: Session, tool: string): Call[] {
  return messagesMentioning(db, id, tool)
    .filter(({ carried }) => !carried)
    .map(unabridger(db, id))
    .flatMap((message) =>
      partsOf([message], 'tool_call')
        .filter(({ name }) => name.endsWith(tool))
        .map(({ input }) => ({ time: message.time ?? startedAt, input: squeezed(input) })),
    )
}

/** A call repeats the to-dos that others saved, so of the saves whose words it holds, it made the nearest in time. */
function saveMadeBy({ time, input }: Call, saves: readonly Save[]): Save | undefined {
  return saves
    .filter(
      ({ savedAt, texts }) => savedAt >= time - CALL_DURATION && texts.every((text) => input.includes(squeezed(text))),
    )
    .sort((a, b) => Math.abs(a.savedAt - time) - Math.abs(b.savedAt - time))[0]
}

function asSaves(versions: readonly Version[]): Save[] {
  const latest = new Map<string, State>()
  return versions.map((version) => {
    const before = latest.get(keyOf(version)) ?? emptyState()
    latest.set(keyOf(version), version.state)
    return { ...version, texts: textsAdded(before, version.state) }
  })
}

/** A save trims its texts and mends their line ends. */
function squeezed(value: unknown): string {
  return JSON.stringify(value ?? null, (_, each) => (typeof each === 'string' ? each.replace(/\s+/g, '') : each))
}

function textsAdded(before: State, after: State): string[] {
  const todos = after.open_todos
    .map(({ text }) => text)
    .filter((text) => before.open_todos.every((old) => old.text !== text))
  return [...SCALARS.flatMap((field) => (after[field] === before[field] ? [] : after[field] || [])), ...todos]
}

function keyOf({ project, role }: Scope): string {
  return JSON.stringify([project, role])
}
