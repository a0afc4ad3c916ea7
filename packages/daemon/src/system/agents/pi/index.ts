import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { callerId, hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { models } from './models.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const pi: Agent = {
  name: 'pi',
  aliases: [],
  label: 'Pi',
  colour: '#df6aa6',
  executable: 'pi',
  testedVersions: ['0.73.1'],
  variables: ['PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR'],
  models,
  transcripts,
  readerVersion: 4,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['session_start', 'before_agent_start'],
  callerId,
  writer,
  runner,
  installer,
  instructions,
  equipment,
}
