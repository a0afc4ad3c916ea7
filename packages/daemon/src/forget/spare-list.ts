import { isDeepStrictEqual } from 'node:util'
import { readStateFile, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import type { Database } from '../store/database.ts'
import { forgottenSessions } from '../store/forgotten.ts'

const SpareList = z.object({ sessions: z.array(z.object({ agent: z.string(), nativeId: z.string() })) })

/** In the database the list is a page or two. Without a copy, losing those would bring every forgotten session back. */
export function keepSpareList(db: Database, home: Home): void {
  const sessions = forgottenSessions(db)
  if (!isDeepStrictEqual(sessions, spareList(home))) writeAtomically(home.forgotten, JSON.stringify({ sessions }))
}

export function spareList(home: Home): z.infer<typeof SpareList>['sessions'] {
  return SpareList.safeParse(readStateFile(home.forgotten)).data?.sessions ?? []
}
