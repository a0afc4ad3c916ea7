import { basename } from 'node:path'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import { fold } from '@handshake/daemon/model/text'
import type { Client } from '../client.ts'

const FIRST_PAGE = 100
const PAGE = 2000

/** The sessions to pick from: this project's first, each part newest first. Later pages only add to the end. */
export interface Catalogue {
  size(): number
  complete(): boolean
  matching(query: string): SessionView[]
  loadMore(): Promise<void>
}

export async function openCatalogue(client: Pick<Client, 'get'>, cwd: string): Promise<Catalogue> {
  const entries = new Map<string, { session: SessionView; text: string }>()
  const parts = [{ project: cwd }, {}].map((filter) => ({ ...filter, offset: 0 }))

  async function load(limit: number): Promise<void> {
    const [part] = parts
    if (!part) return
    const sessions = await client.get('sessions', { ...part, limit })
    for (const session of sessions) entries.set(session.id, { session, text: searchable(session) })
    part.offset += limit
    if (sessions.length < limit) parts.shift()
  }

  while (parts.length > 0 && entries.size < FIRST_PAGE) await load(FIRST_PAGE)
  return {
    size: () => entries.size,
    complete: () => parts.length === 0,
    loadMore: () => load(PAGE),
    matching(query) {
      const words = wordsOf(query)
      const matches = ({ session, text }: { session: SessionView; text: string }): boolean =>
        words.every((word) => text.includes(word) || startsAnId(session, word))
      return [...entries.values()].filter(matches).map(({ session }) => session)
    },
  }
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/)
}

function startsAnId({ id, nativeId }: SessionView, word: string): boolean {
  return id.startsWith(word) || (word.length >= id.length && nativeId.toLowerCase().startsWith(word))
}

function searchable({ title, agent, project, branch, statusReason }: SessionView): string {
  return fold([title, agent, basename(project ?? ''), branch, statusReason].join(' '))
}
