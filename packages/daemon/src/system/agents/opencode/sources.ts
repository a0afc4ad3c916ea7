// The sessions of one database. Where both versions have a session, 2.x speaks for it.
import type { Source } from '../agent.ts'
import { type Connection, withDatabase } from './database.ts'
import { sessions as v1 } from './v1/database.ts'
import { sessions as v2 } from './v2/database.ts'
import { neverCopied } from './v2/upgrade.ts'

const PAGE = 200

export function sourceById(connection: Connection, id: string): Source | undefined {
  const { hasV1, hasV2 } = connection
  const newer = hasV2 ? v2.byId(connection, id) : undefined
  return newer ?? (hasV1 ? neverCopied(connection, [v1.byId(connection, id) ?? []].flat())[0] : undefined)
}

/** The sessions behind the latest writes. */
export function latestSources(connection: Connection): Source[] {
  const { hasV1, hasV2 } = connection
  return [...(hasV2 ? v2.latest(connection) : []), ...(hasV1 ? neverCopied(connection, v1.latest(connection)) : [])]
}

/** Every session, a page at a time. The database is closed in between. */
export function* allSources(path: string): Generator<Source> {
  let after: { v1?: string; v2?: string } = { v1: '', v2: '' }
  while (after.v1 !== undefined || after.v2 !== undefined) {
    const page = withDatabase(path, (connection) => {
      const newer = connection.hasV2 && after.v2 !== undefined ? v2.after(connection, after.v2, PAGE) : []
      const older = connection.hasV1 && after.v1 !== undefined ? v1.after(connection, after.v1, PAGE) : []
      const next = { v1: older[PAGE - 1]?.nativeId, v2: newer[PAGE - 1]?.nativeId }
      return { sources: [...newer, ...neverCopied(connection, older)], next }
    })
    if (!page) return
    yield* page.sources
    after = page.next
  }
}
