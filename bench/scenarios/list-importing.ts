import { againstNode } from '../floors.ts'
import type { Scenario } from './scenario.ts'

const MOST_ROUNDS = 21

export const listImporting: Scenario = async (stage) => {
  await stage.reset()
  await stage.handshake(['list'])
  let importing = true
  const imported = stage
    .daemon()
    .api.post('sync', {})
    .finally(() => {
      importing = false
    })
  const more = (round: number): boolean => importing && round < MOST_ROUNDS
  const [cost] = await Promise.all([againstNode(stage, () => stage.handshake(['list']), more), imported])
  return [{ name: 'list, during the first import', ...cost }]
}
