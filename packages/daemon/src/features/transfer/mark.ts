import { z } from 'zod'
import { hashOf } from '../../model/hash.ts'
import type { Keyed } from './keys.ts'

/** What an export held, in a few hundred bytes. */
export const Mark = z.object({
  /** Digests of the conversation's first so many messages: all of them, and then ever fewer. */
  prefixes: z.array(z.tuple([z.number(), z.string()])),
  facts: z.string(),
  checkpoint: z.string().nullable(),
  snapshot: z.string().nullable(),
  commit: z.string().nullable(),
})
export type Mark = z.infer<typeof Mark>

export function digestOf(value: unknown): string {
  return hashOf(JSON.stringify(value)).slice(0, 16)
}

/** At each index, a digest of that many messages. It covers their content, which some agents revise in place. */
export function prefixDigests(keyed: readonly Keyed[]): string[] {
  const digests = ['']
  for (const { key, message } of keyed) digests.push(digestOf([digests.at(-1), key, message.parts]))
  return digests
}

/** The gaps double, so a rewind sends at most twice what it undid. */
export function samplePrefixes(digests: readonly string[]): Mark['prefixes'] {
  const prefixes: Mark['prefixes'] = []
  for (let back = 1; back <= digests.length; back *= 2) prefixes.push([digests.length - back, digests.at(-back) ?? ''])
  return prefixes
}

/** How many messages are known to be as they were at a mark. */
export function unchangedSince(mark: Mark | undefined, digests: readonly string[]): number {
  return mark?.prefixes.find(([count, digest]) => digests[count] === digest)?.[0] ?? 0
}
