import { agents } from '@handshake/daemon/system/agents/index'
import { expect, test } from 'vitest'
import { locations } from './locations.ts'

test.for(agents)("every variable that $label's adapter reads reaches the daemon, and no key does", (agent) => {
  const names = [...agent.variables, ...agent.models.variables]
  const env = Object.fromEntries([...names, 'GH_TOKEN', 'OPENAI_API_KEY'].map((name) => [name, 'set']))
  expect(Object.keys(locations(env))).toEqual([...new Set(names)])
})
