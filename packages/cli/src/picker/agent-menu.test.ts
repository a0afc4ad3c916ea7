import { expect, test } from 'vitest'
import { agentMenu } from './agent-menu.ts'

const IDLE = { status: 'idle', statusReason: null }
const CUT_OFF = { status: 'error', statusReason: 'usage limit' }

test.for([
  ['no limit', IDLE, undefined, ['own', 'busy', 'rare']],
  ["another agent's limit", IDLE, 'busy', ['own', 'rare', 'busy']],
  ['a limit that another session hit', IDLE, 'own', ['busy', 'rare', 'own']],
  ['a limit that cut this session off', CUT_OFF, undefined, ['busy', 'rare', 'own']],
])('the order of the agents with %s', ([, status, limited, order]) => {
  const agents = ['rare', 'own', 'busy'].map((name, count) => ({ name, label: name, count, limited: name === limited }))
  const menu = agentMenu(agents, { agent: 'own', ...status }, () => [])
  expect(menu.matching('').map(({ name }) => name)).toEqual(order)
})
