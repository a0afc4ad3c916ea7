import { dirname, join } from 'node:path'
import type { Figure } from '../figure.ts'
import { bareParse } from '../floors.ts'
import { median, timed } from '../measure.ts'
import { createStage, type Stage } from '../stage.ts'
import { usageOf } from '../usage.ts'
import type { Scenario } from './scenario.ts'

/** The whole history goes through a bare repository to an empty home. Neither home is the other scenarios'. */
export const sync: Scenario = async ({ history }) => {
  const [sender, receiver] = [createStage(history), createStage({ ...history, files: [] })]
  const url = join(dirname(receiver.home.root), 'remote.git')
  const parse = (): Promise<number> => timed(() => bareParse(sender, history.files))
  try {
    await receiver.run('git', ['init', '--quiet', '--bare', url])
    await sender.handshake(['sync'])
    // The import's peak memory is not the push's.
    await sender.handshake(['daemon', 'stop'])
    await sender.handshake(['remote', 'set', url])
    await receiver.handshake(['remote', 'set', url, '--key', sender.home.remoteKey])

    const before = await parse()
    const push = await measured(sender, 'push')
    const between = await parse()
    const pull = await measured(receiver, 'pull')
    const floor = { name: 'parse', value: median([before, between, await parse()]) }
    await checkArrival(sender, receiver)
    return [
      ...[push, pull].flatMap(({ name, time, peak }): Figure[] => [
        { name, value: time, unit: 'ms', floor, target: { times: 15 } },
        { name: `${name}, peak memory`, value: peak, unit: 'MB', target: { atMost: 250 } },
      ]),
      { name: 'push with nothing new', value: await timed(() => sender.handshake(['push'])), unit: 'ms' },
    ]
  } finally {
    await Promise.all([sender.close(), receiver.close()])
  }
}

async function measured(stage: Stage, command: string): Promise<{ name: string; time: number; peak: number }> {
  const time = await timed(() => stage.handshake([command]))
  return { name: `first ${command}`, time, peak: usageOf(stage.daemon().pid).peakMegabytes }
}

async function checkArrival(sender: Stage, receiver: Stage): Promise<void> {
  const [sent, received] = [await messageCounts(sender), await messageCounts(receiver)]
  const { files } = sender.history
  const whole = files.filter(({ id }) => received.has(id) && received.get(id) === sent.get(id))
  if (whole.length < files.length) throw new Error(`Only ${whole.length} of ${files.length} sessions arrived whole.`)
}

async function messageCounts(stage: Stage): Promise<Map<string, number>> {
  const sessions = await stage.daemon().api.get('sessions', {})
  return new Map(sessions.map(({ nativeId, messageCount }) => [nativeId, messageCount]))
}
