import { expect, test } from 'vitest'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { drivers } from '../agents/drivers/index.ts'

test.for(agents)('$name names the releases that the tests run, for doctor to quote', ({ name, testedVersions }) => {
  const own = drivers.filter((driver) => (driver.agent ?? driver.name) === name)
  expect(testedVersions).toEqual(own.map(({ release }) => release.version))
})
