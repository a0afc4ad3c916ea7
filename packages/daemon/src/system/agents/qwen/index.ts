import type { Agent } from '../agent.ts'
import { sessionOfProcess } from '../process-session.ts'
import { withTokens } from '../token-reader.ts'
import { equipment } from './equipment.ts'
import { qwenFolder } from './folders.ts'
import { hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { models } from './models.ts'
import { reader } from './read.ts'
import { runner } from './runner.ts'
import { withServers } from './servers.ts'
import { tokens } from './tokens.ts'
import { writer } from './write.ts'

export const qwen: Agent = {
  name: 'qwen',
  aliases: ['qwen-code'],
  label: 'Qwen Code',
  colour: '#7a5af0',
  executable: 'qwen',
  testedVersions: ['0.24.4'],
  variables: ['QWEN_HOME', 'QWEN_RUNTIME_DIR'],
  models,
  transcripts,
  readerVersion: 1,
  reader: withTokens(reader, tokens),
  hint,
  awaitedHooks: ['SessionStart', 'UserPromptSubmit'],
  // The variable is stale after /clear. Only the screen has that command, and only it keeps this file.
  callerId: ({ parentPid }, env) => sessionOfProcess(qwenFolder(env), parentPid),
  callerVariable: 'QWEN_CODE_SESSION_ID',
  writer,
  runner,
  installer,
  instructions,
  equipment,
  oneOffOption: '--no-chat-recording',
  withServers,
}
