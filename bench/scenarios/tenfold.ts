import { handlesOf } from '../../tests/support/handles.ts'
import type { Figure } from '../figure.ts'
import { cachedHistory } from '../history/generate.ts'
import { inTurns, median, timed } from '../measure.ts'
import { createStage, type Stage } from '../stage.ts'
import { sendHook } from './hook.ts'
import { idleUsage } from './idle.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 21
const TARGET = { times: 1.5 }
const FLOOR = 'a tenth'

const COMMANDS: Record<string, (stage: Stage) => Promise<unknown>> = {
  hook: sendHook,
  list: (stage) => stage.handshake(['list']),
  status: (stage) => stage.handshake(['status']),
  usage: (stage) => stage.handshake(['usage']),
  'search, an ordinary word': (stage) => stage.handshake(['search', 'invoice']),
  'search, the commonest word': (stage) => stage.handshake(['search', 'the']),
  'search, a common phrase': (stage) => stage.handshake(['search', '"the error"']),
}

/** The same jobs on ten times as many sessions, each beside its cost on the usual history. */
export const tenfold: Scenario = async (usual) => {
  const large = createStage(cachedHistory(usual.history.scale * 10))
  try {
    await usual.reset()
    for (const stage of [usual, large]) await stage.handshake(['sync'])
    return [...(await idling(usual, large)), ...(await commands(usual, large)), await startUp(usual, large)]
  } finally {
    await large.close()
  }
}

function compared(name: string, unit: Figure['unit'], value: number, floor: number): Figure {
  return { name: `10× sessions, ${name}`, value, unit, floor: { name: FLOOR, value: floor }, target: TARGET }
}

async function idling(usual: Stage, large: Stage): Promise<Figure[]> {
  const [few, many] = await Promise.all([idleUsage(usual), idleUsage(large)])
  const [fewHandles, manyHandles] = [handlesOf(usual.daemon().pid), handlesOf(large.daemon().pid)]
  return [
    compared('idle, share of a core', '%', many.share, few.share),
    compared('idle, memory', 'MB', many.megabytes, few.megabytes),
    compared('open files', '', manyHandles.descriptors, fewHandles.descriptors),
    compared('watches', '', manyHandles.watches, fewHandles.watches),
  ]
}

async function commands(usual: Stage, large: Stage): Promise<Figure[]> {
  const figures: Figure[] = []
  for (const [name, run] of Object.entries(COMMANDS)) {
    const { job, floor } = await inTurns(
      (round) => round < ROUNDS,
      () => run(large),
      () => run(usual),
    )
    figures.push(compared(name, 'ms', median(job), median(floor)))
  }
  return figures
}

/** From no daemon to the answer of `list`. */
async function startUp(usual: Stage, large: Stage): Promise<Figure> {
  async function once(stage: Stage): Promise<number> {
    for (const each of [usual, large]) await each.handshake(['daemon', 'stop'])
    return timed(() => stage.handshake(['list']))
  }
  const [few, many]: [number[], number[]] = [[], []]
  while (few.length < ROUNDS) {
    few.push(await once(usual))
    many.push(await once(large))
  }
  return compared('start-up', 'ms', median(many), median(few))
}
