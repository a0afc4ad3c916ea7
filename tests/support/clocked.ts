import { join } from 'node:path'
import { expect } from 'vitest'
import { writeAtomically } from '../../packages/core/src/files.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { spool } from '../../packages/hooks/src/client/spool.ts'
import { inspectStore } from './inspection.ts'
import { type OwnDaemon, ownDaemon } from './own-daemon.ts'
import { sandbox } from './sandbox.ts'
import { put } from './scratch.ts'
import { AGENTS, type Talker, talkers } from './talkers.ts'

export const HOUR = 3_600_000

/** A sandbox with a session of each agent, and a clock that they and the daemon share and a test can set. */
export function clockedSandbox(agents = AGENTS) {
  const box = sandbox()
  let shift = 0
  const now = () => Date.now() + shift
  function jump(milliseconds: number) {
    shift += milliseconds
    writeAtomically(join(box.home, 'clock'), String(shift))
  }
  jump(0)
  const begin = talkers(box, now)
  const crowd = agents.map(begin)

  async function tell(daemon: OwnDaemon, event: keyof Talker['hooks'], status: string) {
    for (const { agent, hooks } of crowd) await daemon.hook(agent, hooks[event], now())
    await daemon.sync()
    const { sessions } = inspectStore(box)
    for (const { id, agent } of crowd)
      expect(sessions.find(({ nativeId }) => nativeId === id)).toMatchObject({ agent, status })
  }

  return {
    ...box,
    crowd,
    begin,
    jump,
    start: () => ownDaemon(box, 'shifted-clock.cjs'),
    /** A turn in each session, with its hooks, that leaves a file of this name. */
    async turn(daemon: OwnDaemon, name: string) {
      // A prompt has a checkpoint only if it is seen within seconds, so the daemon must be up by then.
      await daemon.call('status')
      for (const { prompt } of crowd) prompt(`ask ${name}`)
      await tell(daemon, 'prompt', 'running')
      put(join(box.project, name), 'work')
      for (const { reply } of crowd) reply(`answer ${name}`)
      await tell(daemon, 'response', 'idle')
    },
    /** A hook that found no daemon. It takes a moment, since one process's spool files differ only by their time. */
    spool({ agent, hooks }: Talker, event: keyof Talker['hooks'], parent?: number) {
      jump(1)
      const payload = Buffer.from(JSON.stringify(hooks[event]))
      spool(locateHome(box.env), { agent, event: hooks[event].eventInCommand, time: now(), payload }, parent)
    },
  }
}

/** The checkpoints that `turn` leaves in a session, given the file of the turn and those that were there before. */
export function checkpointsOfTurn(name: string, earlier: string[]) {
  return [
    { kind: 'prompt', files: earlier },
    { kind: 'response', after: `answer ${name}`, files: [...earlier, name] },
  ]
}
