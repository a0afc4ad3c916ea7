import { againstNode } from '../floors.ts'
import type { Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

export const hook: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  return [{ name: 'hook', ...(await againstNode(stage, () => sendHook(stage))), target: { times: 1.6 } }]
}

export function sendHook(stage: Stage): Promise<unknown> {
  const { large } = stage.history
  const payload = {
    hook_event_name: 'Stop',
    session_id: large.id,
    transcript_path: stage.pathOf(large),
    cwd: large.cwd,
  }
  return stage.handshake(['hook', 'claude-code'], JSON.stringify(payload))
}
