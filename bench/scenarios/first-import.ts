import { bareParse } from '../floors.ts'
import { median, timed, until } from '../measure.ts'
import type { Stage } from '../stage.ts'
import { usageOf } from '../usage.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 3

type Round = Record<'parse' | 'listed' | 'imported' | 'peak', number>

export const firstImport: Scenario = async (stage) => {
  const rounds: Round[] = []
  while (rounds.length < ROUNDS) rounds.push(await importOnce(stage))
  const all = (key: keyof Round): number[] => rounds.map((round) => round[key])
  const floor = { name: 'parse', value: median(all('parse')) }
  return [
    { name: 'first import', value: median(all('imported')), unit: 'ms', floor, target: { times: 5 } },
    { name: 'first import, peak memory', value: Math.max(...all('peak')), unit: 'MB', target: { atMost: 250 } },
    { name: 'first import, first sessions listed', value: median(all('listed')), unit: 'ms', target: { atMost: 1000 } },
  ]
}

async function importOnce(stage: Stage): Promise<Round> {
  const { files } = stage.history
  await stage.reset()
  const parse = await timed(() => bareParse(stage, files))
  const listed = await timed(() => until(async () => (await stage.handshake(['list', '--json'])).includes('nativeId')))
  const rest = await timed(() => stage.handshake(['sync']))

  const { pid, api } = stage.daemon()
  const peak = usageOf(pid).peakMegabytes
  const saved = await api.get('sessions', {})
  if (saved.length !== files.length) throw new Error(`Only ${saved.length} of ${files.length} sessions were saved.`)
  return { parse, listed, imported: listed + rest, peak }
}
