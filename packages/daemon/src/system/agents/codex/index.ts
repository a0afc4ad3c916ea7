import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { codexTranscripts } from './locate.ts'
import { models } from './models.ts'
import { standsAlone } from './put-back.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { withServers } from './servers.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const codex: Agent = {
  name: 'codex',
  aliases: [],
  label: 'Codex',
  colour: '#1fa585',
  executable: 'codex',
  testedVersions: ['0.177.3'],
  variables: ['CODEX_HOME'],
  models,
  transcripts: { ...codexTranscripts(), standsAlone },
  readerVersion: 4,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['SessionStart', 'UserPromptSubmit'],
  callerId: ({ meta }) => (typeof meta.threadId === 'string' ? meta.threadId : undefined),
  writer,
  runner,
  installer,
  instructions,
  equipment,
  withServers,
}
