import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Spent } from '../../model/change.ts'
import { digestOf } from '../../model/hash.ts'
import { head } from '../../model/text.ts'
import { plausibleTime } from '../../model/time.ts'
import { sumOf } from '../../model/tokens.ts'
import type { Agent } from './agent.ts'

const MODEL_LENGTH = 200

/** What is missing or absurd counts as nothing. */
export const TokenCount = z.int().min(0).max(1e12).catch(0)
export const Dollars = z.number().min(0).max(1e6).catch(0)

export interface Request extends Omit<Spent, 'type' | 'time'> {
  time: number | undefined
}

/** Finds the requests in an agent's raw records. Like a `Reader`, it is pure, and its state is small JSON. */
export interface TokenReader<State> {
  State: z.ZodType<State>
  /** May change `state`. */
  read(record: Record<string, unknown>, state: State): Request[]
}

/** A reader that also gives `tokens` changes. A request that spent nothing, as in a restored copy, gives none. */
export function withTokens<State>(reader: Agent['reader'], tokens: TokenReader<State>): Agent['reader'] {
  return (saved) => {
    const conversation = reader(saved)
    const state = tokens.State.safeParse(isObject(saved) && saved.tokens).data ?? tokens.State.parse({})
    return {
      state: () => Object.assign({}, conversation.state(), { tokens: structuredClone(state) }),
      withoutTokens: conversation,
      read(record) {
        const changes = conversation.read(record)
        const requests = isObject(record) ? tokens.read(record, state) : []
        return requests.length > 0 ? changes.concat(...requests.map(changeOf)) : changes
      },
    }
  }
}

function changeOf(request: Request): Change[] {
  const time = plausibleTime(request.time)
  if (time === undefined || (sumOf(request) === 0 && !request.cost)) return []
  const { input, output, cacheRead, cacheWrite, cost, made } = request
  const [key, model] = [digestOf(request.key), request.model && head(request.model, MODEL_LENGTH)]
  return [{ type: 'tokens', key, time, model, made, input, output, cacheRead, cacheWrite, cost }]
}

/** For an agent whose copies keep their times: what is older than its session was made in another one. */
export function madeBefore(time: number | undefined, began: number | undefined): 'elsewhere' | undefined {
  return time !== undefined && began !== undefined && time < began ? 'elsewhere' : undefined
}
