import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { models } from './models.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const gemini: Agent = {
  name: 'gemini',
  aliases: ['gemini-cli'],
  label: 'Gemini CLI',
  colour: '#4b8bf5',
  executable: 'gemini',
  testedVersions: ['0.72.0'],
  variables: ['GEMINI_CLI_HOME'],
  models,
  transcripts,
  readerVersion: 4,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['SessionStart', 'BeforeAgent'],
  logsCallsFirst: true,
  writer,
  runner,
  installer,
  instructions,
  equipment,
}
