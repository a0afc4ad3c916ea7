import { messageOf } from '@handshake/core/errors'
import type { Hit } from '@handshake/daemon/history/search/search'
import { fold } from '@handshake/daemon/model/text'
import type { Client } from '../client.ts'

/** A single letter starts a word of every conversation. */
const MIN_LENGTH = 2
const MAX_THREADS = 50
/** A last word that is still too short to be searched as the start of one. */
const BEGUN = /\s(\S{1,2})$/u

/** Searches the conversations while the user types, and never makes the typing wait. */
export interface TextSearch {
  /** Those of exactly these words: none until their answer has arrived. */
  hits(query: string): Hit[]
  /** Says that the latest words are still being looked for, or why they could not be. */
  progress(): string | undefined
}

interface Answer {
  query: string
  hits: Hit[]
  problem?: string
}

export function textSearch(client: Pick<Client, 'get'>, onArrival: () => void, signal: AbortSignal): TextSearch {
  let wanted = ''
  let answer: Answer | undefined
  // One at a time, so that the daemon never works through words that have been typed over.
  let asking = false

  const current = (): Answer | undefined =>
    wanted.length < MIN_LENGTH ? { query: wanted, hits: [] } : answer?.query === wanted ? answer : undefined

  async function ask(query: string): Promise<void> {
    asking = true
    answer = await client.get('search', { query, perThread: 1, limit: MAX_THREADS }, signal).then(
      (hits) => ({ query, hits: hits.filter((hit) => holdsEveryWord(hit, query)) }),
      (error) => ({ query, hits: [], problem: `Only titles were searched. ${messageOf(error)}` }),
    )
    asking = false
    if (!signal.aborted) onArrival()
  }

  return {
    hits(query) {
      wanted = query.trim()
      if (!current() && !asking) void ask(wanted)
      return current()?.hits ?? []
    },
    progress: () => (current() ? current()?.problem : 'Searching…'),
  }
}

/** A partial match would put a thread under Enter that the words rule out. */
function holdsEveryWord({ missing }: Hit, query: string): boolean {
  const begun = fold(BEGUN.exec(query)?.[1] ?? '')
  return missing.every((word) => fold(word) === begun)
}
