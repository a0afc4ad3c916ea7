import { statSync } from 'node:fs'
import type { Scenario } from './scenario.ts'

export const size: Scenario = async ({ handshake, history, home }) => {
  await handshake(['sync'])
  const bytes = statSync(home.database).size + statSync(`${home.database}-wal`).size
  const floor = { name: 'the transcripts', value: history.bytes / 1e6 }
  return [{ name: 'size on disk', value: bytes / 1e6, unit: 'MB', floor, target: { times: 0.6 } }]
}
