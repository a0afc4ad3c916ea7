import { z } from 'zod'

export const State = z.object({
  /** The last message that was logged, and its time, which stands in for that of records that have none. */
  last: z.object({ id: z.string(), time: z.number().optional() }).optional(),
  /** The newest prompts: the id by which Gemini now knows each, and the key under which it was saved. */
  prompts: z.array(z.object({ id: z.string(), key: z.string() })).default([]),
  /** How far the last prompt's turn has come. */
  turn: z.enum(['open', 'interrupted', 'over']).default('over'),
  /** A prompt that nothing has followed yet. Only the next record tells whether it was a summary or a copy. */
  unconfirmed: z.object({ text: z.string(), midTurn: z.boolean() }).optional(),
  /** The last reply that came from the model. */
  reply: z.object({ id: z.string(), calls: z.array(z.object({ id: z.string(), name: z.string() })) }).optional(),
  /** While Gemini logs known history again under new ids: those of the prompts so far. */
  copies: z.array(z.string()).optional(),
})
export type State = z.infer<typeof State>

/** How far back a rewind is followed among prompts that Gemini has given new ids. */
export const MAX_PROMPTS = 32

/** Copies end with the newest message, so they pair off with the prompts from the end. */
export function endCopying(state: State): void {
  for (const [back, id] of (state.copies ?? []).toReversed().entries()) {
    const prompt = state.prompts.at(-1 - back)
    if (prompt) prompt.id = id
  }
  state.copies = undefined
}

export function noteCopy(state: State, promptId: string): void {
  state.copies = [...(state.copies ?? []), promptId].slice(-MAX_PROMPTS)
}
