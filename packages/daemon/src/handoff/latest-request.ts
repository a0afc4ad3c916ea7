import { isOutcome, type Message, partsOf } from '../model/message.ts'
import { oneLine } from '../model/text.ts'
import type { LatestRequest } from './handoff.ts'
import { progressOf } from './progress.ts'
import { quote } from './said.ts'
import { workIn } from './shell-steps.ts'
import { isSmallTalk, repliesIn, type Turn } from './turns.ts'

const COMMANDS_NAMED = 3
const ASIDES_QUOTED = 5

/** The last thing that the user asked for, and what came of it. */
export function latestRequest(
  messages: readonly Message[],
  turns: readonly Turn[],
  cwd: string | null,
): LatestRequest | null {
  const place = turns.findLastIndex(({ kind }) => kind === 'request')
  const turn = turns[place] ?? turns.at(-1)
  if (!turn) return null
  const following = turns.slice(turns.indexOf(turn) + 1)
  const ignored = new Set(following.filter(isSmallTalk).flatMap(({ index, work }) => [messages[index], ...work]))
  const since = messages.slice(turn.index + 1).filter((message) => !ignored.has(message))
  const reply = repliesIn(since).at(-1)
  const earlier = turns.slice(0, Math.max(0, place)).findLast(({ kind }) => kind === 'request')
  return {
    request: quote(turn.words, 4000),
    during:
      earlier && stateOf(messages.slice(earlier.index + 1, turn.index)) === 'working'
        ? quote(earlier.words, 1000)
        : null,
    asides: following
      .filter(({ kind }) => kind === 'aside')
      .slice(-ASIDES_QUOTED)
      .map(({ words }) => quote(words, 1000)),
    isLastMessage: following.length === 0,
    state: stateOf(since),
    calls: partsOf(since, 'tool_call').length,
    files: progressOf(since, cwd).files,
    commands: commandsIn(since),
    reply: reply === undefined ? null : quote(reply, 2000),
  }
}

function stateOf(work: readonly Message[]): LatestRequest['state'] {
  const last = work
    .flatMap(({ role, parts }) => parts.filter(({ type }) => role !== 'user' || type === 'tool_result'))
    .findLast(
      (part) =>
        part.type !== 'reasoning' && part.type !== 'summary' && !(part.type === 'notice' && part.kind === 'finished'),
    )
  if (!work.some(({ role }) => role === 'assistant')) return 'not started'
  if (last?.type === 'notice') return last.kind === 'interrupted' ? 'interrupted' : 'cut off'
  if (last?.type === 'tool_result' && last.declined) return 'interrupted'
  return last?.type === 'text' ? 'replied' : 'working'
}

/** The last few that did something, each with how its last run ended. */
function commandsIn(work: readonly Message[]): LatestRequest['commands'] {
  const results = new Map(partsOf(work, 'tool_result').map((result) => [result.callId, result]))
  const found: LatestRequest['commands'] = []
  for (const { id, action } of partsOf(work, 'tool_call').reverse()) {
    const result = results.get(id)
    if (action?.kind !== 'shell' || !result || !isOutcome(result)) continue
    const command = oneLine(action.command, 200)
    if (workIn(action.command).length === 0 || found.some((other) => other.command === command)) continue
    if (found.unshift({ command, failed: Boolean(result.isError) }) === COMMANDS_NAMED) break
  }
  return found
}
