import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { at, find, folders, list, runsHooks, strays } from './locate.ts'
import { models } from './models.ts'
import { pull } from './pull.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const hermes: Agent = {
  name: 'hermes',
  aliases: ['hermes-agent'],
  label: 'Hermes',
  colour: '#d1a125',
  executable: 'hermes',
  testedVersions: [],
  variables: ['HERMES_HOME'],
  models,
  transcripts: { list, find, at, folders, pull, strays },
  readerVersion: 4,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['pre_llm_call'],
  writer,
  runner,
  installer,
  instructions,
  equipment,
  runsHooks,
}
