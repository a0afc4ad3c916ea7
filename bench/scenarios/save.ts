import { appendFileSync, readFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { claudeCodeTranscript } from '../history/claude-code.ts'
import type { SessionFile } from '../history/generate.ts'
import { seeded } from '../history/random.ts'
import { createText, type Text } from '../history/text.ts'
import { inventTurn } from '../history/turn.ts'
import { median, percentile, timed, until } from '../measure.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const TURNS = 40
/** Longer than the watcher gathers writes, so that no turn rides on the one before. */
const PAUSE = 100

/** No hook is sent: this is the watcher alone. */
export const save: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const text = createText()
  const takeSmall = turnTaker(stage, stage.history.small, text)
  const takeLarge = turnTaker(stage, stage.history.large, text)
  const small: number[] = []
  const large: number[] = []
  while (small.length < TURNS) {
    small.push(await takeSmall())
    large.push(await takeLarge())
  }
  const floor = { name: '50 KB session', value: median(small) }
  return [
    { name: 'reply to saved, 50 KB session, p95', value: percentile(small, 0.95), unit: 'ms', target: { atMost: 300 } },
    { name: 'reply to saved, 50 MB session, p95', value: percentile(large, 0.95), unit: 'ms', target: { atMost: 300 } },
    { name: 'reply to saved, 50 MB session, median', value: median(large), unit: 'ms', floor, target: { times: 1.1 } },
  ]
}

/** Each call appends a turn, and gives the time until the daemon lists it. Every session gets the same turns. */
function turnTaker(stage: Stage, file: SessionFile, text: Text): () => Promise<number> {
  const { api } = stage.daemon()
  const random = seeded(-2)
  const clock = (): string => new Date().toISOString()
  const transcript = claudeCodeTranscript({ ...file, random, clock }, lastRow(stage.pathOf(file)))
  async function messageCount(): Promise<number> {
    const newest = await api.get('sessions', { limit: 5 })
    return newest.find(({ nativeId }) => nativeId === file.id)?.messageCount ?? 0
  }

  return async () => {
    await delay(PAUSE)
    const before = await messageCount()
    appendFileSync(stage.pathOf(file), toLines(transcript.records(inventTurn(random, text, 1))))
    return timed(() => until(async () => (await messageCount()) > before))
  }
}

function lastRow(path: string): string | undefined {
  const bytes = readFileSync(path)
  return bytes.toString('utf8', bytes.lastIndexOf('"leafUuid"')).match(/"leafUuid":"(.+?)"/)?.[1]
}
