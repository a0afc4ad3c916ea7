import { statSync } from 'node:fs'
import { timed } from '../measure.ts'
import type { Scenario } from './scenario.ts'

export const size: Scenario = async ({ handshake, history, home }) => {
  const megabytes = (): number => (statSync(home.database).size + statSync(`${home.database}-wal`).size) / 1e6
  const floor = { name: 'the transcripts', value: history.bytes / 1e6 }
  await handshake(['sync'])
  const imported = megabytes()
  const compacting = await timed(() => handshake(['storage', '--prune']))
  return [
    { name: 'size on disk, straight after the import', value: imported, unit: 'MB', floor },
    { name: 'size on disk, once compacted', value: megabytes(), unit: 'MB', floor, target: { times: 0.35 } },
    { name: 'size on disk, time to compact', value: compacting, unit: 'ms' },
  ]
}
