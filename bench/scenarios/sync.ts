import { execFileSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { cleanEnvironment } from '../../tests/support/scratch.ts'
import type { Figure } from '../figure.ts'
import { timed } from '../measure.ts'
import { createStage, type Stage } from '../stage.ts'
import { usageOf } from '../usage.ts'
import type { Scenario } from './scenario.ts'

/** The whole history goes through a bare repository to a second, empty home. */
export const sync: Scenario = async (stage) => {
  const other = createStage({ ...stage.history, files: [] })
  const root = dirname(other.home.root)
  const url = join(root, 'remote.git')
  try {
    execFileSync('git', ['init', '--quiet', '--bare', url], { env: cleanEnvironment(root) })
    await stage.handshake(['sync'])
    await stage.handshake(['daemon', 'stop'])
    await stage.handshake(['remote', 'set', url])
    await other.handshake(['remote', 'set', url, '--key', stage.home.remoteKey])
    const figures = [...(await measured(stage, 'push')), ...(await measured(other, 'pull'))]

    const [sent, received] = await Promise.all([stage, other].map((each) => each.daemon().api.get('sessions', {})))
    if (received?.length !== sent?.length) throw new Error(`${received?.length} of ${sent?.length} sessions arrived.`)
    const idle = await timed(() => stage.handshake(['push']))
    return [...figures, { name: 'push with nothing new', value: idle, unit: 'ms' }]
  } finally {
    await stage.handshake(['remote', 'remove'])
    await other.close()
  }
}

async function measured(stage: Stage, command: string): Promise<Figure[]> {
  const time = await timed(() => stage.handshake([command]))
  const peak = usageOf(stage.daemon().pid).peakMegabytes
  return [
    { name: `first ${command}`, value: time, unit: 'ms' },
    { name: `first ${command}, peak memory`, value: peak, unit: 'MB', target: { atMost: 250 } },
  ]
}
