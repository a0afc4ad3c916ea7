import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

export const hook: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  const { large } = stage.history
  const payload = {
    hook_event_name: 'Stop',
    session_id: large.id,
    transcript_path: stage.pathOf(large),
    cwd: large.cwd,
  }
  const cost = await againstNode(stage, () => stage.handshake(['hook', 'claude-code'], JSON.stringify(payload)))
  return [{ name: 'hook', ...cost, target: { times: 1.6 } }]
}
