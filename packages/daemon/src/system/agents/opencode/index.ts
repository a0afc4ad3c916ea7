import type { Agent } from '../agent.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { callerId, hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { at, createList, find, folders } from './locate.ts'
import { models } from './models.ts'
import { pull } from './pull.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { withServers } from './servers.ts'
import { strays } from './strays.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const opencode: Agent = {
  name: 'opencode',
  aliases: [],
  label: 'OpenCode',
  colour: '#a276e8',
  executable: 'opencode',
  testedVersions: ['1.19.5', '2.2.5'],
  variables: [
    'XDG_DATA_HOME',
    'XDG_CONFIG_HOME',
    'XDG_STATE_HOME',
    'XDG_CACHE_HOME',
    'OPENCODE_DB',
    'OPENCODE_DISABLE_CHANNEL_DB',
    'OPENCODE_CONFIG',
    'OPENCODE_CONFIG_DIR',
  ],
  models,
  transcripts: { list: createList(), find, at, folders, pull, strays },
  readerVersion: 4,
  reader: withTokens(reader, tokens),
  hint,
  callerId,
  writer,
  runner,
  installer,
  instructions,
  equipment,
  withServers,
}
