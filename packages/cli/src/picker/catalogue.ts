import { type ProjectNamer, projectNamer } from '@handshake/core/project-names'
import type { ThreadView } from '@handshake/daemon/history/sessions/view'
import { fold } from '@handshake/daemon/model/text'
import type { Client } from '../client.ts'

const FIRST_PAGE = 100
const PAGE = 2000
/** To skip threads the daemon has to work them out, so later pages are fewer and longer. */
const GROWTH = 10

/** The threads to pick from: the pinned ones, this project's, and the rest, each newest first. */
export interface Catalogue {
  size(): number
  complete(): boolean
  /** This project's newest. */
  latest: ThreadView | undefined
  /** Nothing for one that is archived, or not read yet. */
  thread(id: string): ThreadView | undefined
  /** Among the projects that have been read. */
  projectName: ProjectNamer
  /** By what a row shows of them. */
  matching(query: string): ThreadView[]
  loadMore(): Promise<void>
}

interface Entry {
  thread: ThreadView
  /** Made when it is first searched, because a project's name depends on the others. */
  text?: string
  rank: number
}

export async function openCatalogue(client: Pick<Client, 'get'>, cwd: string): Promise<Catalogue> {
  const entries = new Map<string, Entry>()
  const here = { project: cwd, offset: 0, complete: false }
  const everywhere = { project: undefined, offset: 0, complete: false }
  let ranked: Entry[] = []
  let nameOf = projectNamer([])

  async function load(part: typeof here | typeof everywhere, limit: number): Promise<ThreadView[]> {
    const rows = await client.get('sessions', { threads: true, project: part.project, offset: part.offset, limit })
    const threads = rows.filter((row) => 'path' in row)
    for (const thread of threads) {
      const rank = thread.pinned ? 0 : part === here ? 1 : 2
      if (rank < (entries.get(thread.thread)?.rank ?? Infinity)) entries.set(thread.thread, { thread, rank })
    }
    ranked = [...entries.values()].sort((a, b) => a.rank - b.rank || newestFirst(a.thread, b.thread))
    nameOf = projectNamer(ranked.map(({ thread }) => thread.project))
    for (const entry of ranked) entry.text = undefined
    part.offset += limit
    part.complete = threads.length < limit
    return threads
  }

  const [own] = await Promise.all([load(here, FIRST_PAGE), load(everywhere, FIRST_PAGE)])
  return {
    size: () => entries.size,
    complete: () => here.complete && everywhere.complete,
    latest: own.toSorted(newestFirst)[0],
    thread: (id) => entries.get(id)?.thread,
    projectName: (project) => nameOf(project),
    async loadMore() {
      const part = here.complete ? everywhere : here
      await load(part, Math.max(PAGE, part.offset * GROWTH))
    },
    matching(query) {
      const words = wordsOf(query)
      const matches = (entry: Entry): boolean => {
        entry.text ??= searchable(entry.thread, nameOf)
        const { thread, text } = entry
        return words.every((word) => text.includes(word) || startsAnId(thread, word))
      }
      return ranked.filter(matches).map(({ thread }) => thread)
    },
  }
}

export function wordsOf(query: string): string[] {
  return fold(query).split(/\s+/)
}

function newestFirst(a: ThreadView, b: ThreadView): number {
  return Number(a.updatedAt < b.updatedAt) - Number(a.updatedAt > b.updatedAt)
}

function startsAnId({ id, path, nativeId }: ThreadView, word: string): boolean {
  if (word.length >= id.length && nativeId.toLowerCase().startsWith(word)) return true
  return path.some((step) => step.id.startsWith(word))
}

function searchable({ title, path, project, branch, statusReason }: ThreadView, nameOf: ProjectNamer): string {
  return fold([title, ...path.map(({ agent }) => agent), nameOf(project), branch, statusReason].join(' '))
}
