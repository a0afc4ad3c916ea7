import type { Agent } from '../agent.ts'
import { familyMember } from './family.ts'
import { OPENCODE } from './flavour.ts'
import { modelsOf } from './models.ts'

export const opencode: Agent = {
  ...familyMember(OPENCODE),
  aliases: [],
  colour: '#a276e8',
  testedVersions: [OPENCODE.version, '2.2.5'],
  models: modelsOf(OPENCODE, 13_000),
}
