import type { Agent } from '../agent.ts'
import { familyMember } from '../opencode/family.ts'
import { modelsOf } from '../opencode/models.ts'
import { KILO } from './flavour.ts'
import { hiddenHistory } from './hidden-history.ts'
import { ruleFiles } from './rules.ts'

const shared = familyMember(KILO)

export const kilo: Agent = {
  ...shared,
  aliases: ['kilocode'],
  colour: '#8fae2b',
  testedVersions: [KILO.version],
  models: modelsOf(KILO, 26_000),
  writer: { ...shared.writer, refusesOriginal: async (copy) => hiddenHistory(copy, Date.now()) },
  instructions: {
    ...shared.instructions,
    files: async (place, host) => [
      ...(await shared.instructions.files(place, host)),
      ...ruleFiles(place.cwd, place.env),
    ],
  },
}
