import { hookArgv, hookCommand } from '../../packages/hooks/src/install/hook-command.ts'
import { againstNode } from '../floors.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const AGENT = 'claude-code'

export const hook: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  let lastSent = 0
  const figure = await againstNode(stage, () => {
    lastSent = Date.now()
    return sendHook(stage)
  })
  // A hook exits 0 whatever happens, so one that did nothing would look fast.
  const heard = (await stage.daemon().api.get('agents', {})).find(({ name }) => name === AGENT)?.lastHookAt
  if (!heard || Date.parse(heard) < lastSent) throw new Error('The last hook did not reach the daemon.')
  return [{ name: 'hook', ...figure, target: { times: 0.3 } }]
}

/** Runs the command that setup installs, as the agent does. */
export function sendHook(stage: Stage): Promise<unknown> {
  const { large } = stage.history
  const payload = {
    hook_event_name: 'Stop',
    session_id: large.id,
    transcript_path: stage.pathOf(large),
    cwd: large.cwd,
  }
  return stage.run('/bin/sh', ['-c', hookCommand(hookArgv(stage.home, AGENT), 'Stop')], JSON.stringify(payload))
}
