import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { callerId } from './caller.ts'
import { equipment } from './equipment.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { memory } from './memory.ts'
import { models } from './models.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { withServers } from './servers.ts'
import { statusLineWindows } from './status-line.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const claudeCode: Agent = {
  name: 'claude-code',
  aliases: ['claude'],
  label: 'Claude Code',
  colour: '#d97757',
  executable: 'claude',
  testedVersions: ['2.1.358'],
  variables: ['CLAUDE_CONFIG_DIR'],
  models,
  transcripts,
  readerVersion: 5,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['SessionStart', 'UserPromptSubmit'],
  statusLineWindows,
  callerId,
  writer,
  runner,
  installer,
  instructions,
  equipment,
  oneOffOption: '--no-session-persistence',
  withServers,
  memory,
}
