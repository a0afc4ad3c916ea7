import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

export const list: Scenario = async (stage) => {
  await stage.handshake(['sync'])
  return [{ name: 'list', ...(await againstNode(stage, () => stage.handshake(['list']))), target: { times: 1.5 } }]
}
