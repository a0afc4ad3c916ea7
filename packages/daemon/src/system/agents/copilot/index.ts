import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment, withServers } from './equipment.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { models } from './models.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const copilot: Agent = {
  name: 'copilot',
  aliases: ['copilot-cli', 'github-copilot'],
  label: 'Copilot CLI',
  colour: '#2f9fb8',
  executable: 'copilot',
  testedVersions: ['1.0.102'],
  variables: ['COPILOT_HOME'],
  models,
  transcripts,
  readerVersion: 1,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['sessionStart', 'userPromptSubmitted'],
  callerVariable: 'COPILOT_AGENT_SESSION_ID',
  writer,
  runner,
  installer,
  instructions,
  equipment,
  withServers,
}
