import { isDeepStrictEqual } from 'node:util'
import { readStateFile, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import type { Database } from '../../system/store/database.ts'
import { forgottenSessions, isForgotten, markForgotten } from '../../system/store/forgotten.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'

const SpareList = z.object({ sessions: z.array(z.object({ agent: z.string(), nativeId: z.string() })) })

/**
 * In the database the list is a page or two. Without a copy, losing those, or going back to a backup, would have forgotten
 * sessions saved again. One that the database holds stays: someone has put it back.
 */
export function keepSpareList(db: Database, home: Home): void {
  const spare = spareList(home)
  for (const { agent, nativeId } of spare) {
    if (!isForgotten(db, agent, nativeId) && !sessionByNativeId(db, agent, nativeId)) markForgotten(db, agent, nativeId)
  }
  const sessions = forgottenSessions(db)
  if (!isDeepStrictEqual(sessions, spare)) writeAtomically(home.forgotten, JSON.stringify({ sessions }))
}

export function spareList(home: Home): z.infer<typeof SpareList>['sessions'] {
  return SpareList.safeParse(readStateFile(home.forgotten)).data?.sessions ?? []
}
