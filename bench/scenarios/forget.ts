import { inTurns, median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 3

/** To leave no trace, a forget writes the whole database anew. */
const COPY = `
  const fs = require('node:fs')
  const file = fs.openSync('copy.db', 'w')
  fs.writeFileSync(file, fs.readFileSync(process.argv[1]))
  fs.fsyncSync(file)
  fs.rmSync('copy.db')`

/** One ordinary session at a time, out of the whole history. */
export const forget: Scenario = async (stage) => {
  const { files, small, large } = stage.history
  const going = files.filter((file) => file !== small && file !== large).slice(0, ROUNDS)
  const ids = going.map(({ id }) => id)
  await stage.handshake(['sync'])
  try {
    const { job, floor } = await inTurns(
      () => going.length > 0,
      () => stage.handshake(['forget', ...going.splice(0, 1).map(({ id }) => id), '--yes']),
      () => stage.node(['-e', COPY, stage.home.database]),
    )
    const left = await stage.daemon().api.get('sessions', {})
    if (left.some(({ nativeId }) => ids.includes(nativeId))) throw new Error('A forgotten session is still listed.')
    const copy = { name: 'copy the store', value: median(floor) }
    return [{ name: 'forget a session', value: median(job), unit: 'ms', floor: copy }]
  } finally {
    await stage.reset()
  }
}
