import { basename, isAbsolute } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { fold, oneLine } from '../../model/text.ts'
import { projectOf } from '../../system/git/project.ts'
import { sessionProjects } from '../../system/store/session-queries.ts'
import { adoptSessions } from '../imported-projects/locate.ts'
import type { FinderNeeds } from '../imported-projects/origin.ts'

/** The project that a filter names: by any of its directories, or by the name of its folder. */
export async function projectFilter(needs: FinderNeeds, text: string | undefined): Promise<string | undefined> {
  if (text === undefined) return undefined
  if (isAbsolute(text)) {
    await adoptSessions(needs, text)
    return projectOf(text)
  }
  const named = sessionProjects(needs.db).filter((project) => fold(basename(project)) === fold(text))
  if (named.length === 1) return named[0]
  const shown = oneLine(text, 100)
  throw new HandshakeError(
    'INVALID_REQUEST',
    named.length === 0
      ? `No project with saved sessions is named "${shown}".`
      : `Several projects are named "${shown}".${named.map((project) => `\n  ${project}`).join('')}`,
    "Give the project's path.",
  )
}
