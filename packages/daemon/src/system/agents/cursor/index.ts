import type { Agent } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { claimsHook, hint } from './hint.ts'
import { installer } from './install.ts'
import { instructions } from './instructions.ts'
import { transcripts } from './locate.ts'
import { reader } from './read.ts'
import { grammar, runner } from './runner.ts'

/** Built from Cursor's documents and public reports. It needs a login, so no test runs it. */
export const cursor: Agent = {
  name: 'cursor',
  aliases: ['cursor-agent', 'cursor-cli'],
  label: 'Cursor',
  colour: '#8a8f98',
  executable: 'cursor-agent',
  otherExecutable: { name: 'agent', realPath: /\/cursor-agent(?:\/|$)/ },
  testedVersions: [],
  variables: [],
  models: {
    variables: [],
    // Cursor runs any provider's model, so this is the smallest window in common use. Neither size was measured.
    usualWindow: 128_000,
    ownTokens: 24_000,
    configured: (_, options) => ({ name: optionValue(grammar, options, '--model') || undefined }),
  },
  transcripts,
  readerVersion: 1,
  reader,
  hint,
  awaitedHooks: ['sessionStart', 'beforeSubmitPrompt'],
  claimsHook,
  runner,
  installer,
  instructions,
  equipment: { serverFiles: ['.cursor/mcp.json'], skillFolders: ['.cursor/skills', '.agents/skills'] },
}
