import { claudeTranscript } from '../../tests/support/claude-transcript.ts'
import { inTurns, median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const LIVE_SESSIONS = 50
const ROUNDS = 31

export const status: Scenario = async (stage) => {
  const home = `${stage.home.root}/..`
  for (let n = 0; n < LIVE_SESSIONS; n++) claudeTranscript(home, `/work/project-${n}`).prompt(`Task ${n}`)
  await stage.handshake(['sync'])
  const { job, floor } = await inTurns(
    (round) => round < ROUNDS,
    () => stage.handshake(['status']),
    () => stage.handshake(['list']),
  )
  return [
    {
      name: 'status, 50 live sessions',
      value: median(job),
      unit: 'ms',
      floor: { name: 'list', value: median(floor) },
      target: { times: 1.1 },
    },
  ]
}
