import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { namesIn, writeAtomically } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import { isoTime } from '../model/time.ts'

const NAME = /^([0-9a-f]+)-\d{8}T\d{9}Z\.md$/

export interface SavedBrief {
  sessionId: string
  title: string
  savedAt: string
  path: string
}

export function saveBrief(home: Home, sessionId: string, brief: string): string {
  const path = join(home.handoffs, `${sessionId}-${isoTime(Date.now()).replace(/[-:.]/g, '')}.md`)
  writeAtomically(path, brief)
  return path
}

/** Newest first. */
export function savedBriefs(home: Home): SavedBrief[] {
  return namesIn(home.handoffs)
    .flatMap((name) => {
      const sessionId = NAME.exec(name)?.[1]
      if (!sessionId) return []
      const path = join(home.handoffs, name)
      const title = /# Handoff: (.*)/.exec(readFileSync(path, 'utf8'))?.[1] ?? ''
      return { sessionId, title, savedAt: statSync(path).mtime.toISOString(), path }
    })
    .sort((a, b) => b.savedAt.localeCompare(a.savedAt))
}
