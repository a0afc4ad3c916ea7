// npx tsx tests/agents/record.ts [AGENT[/SCENARIO]...] records tests/fixtures afresh with the pinned agents.
import { installAgents } from './harness/install.ts'
import { runSealed } from './harness/seal.ts'

process.exitCode = runSealed(installAgents('pinned'), [
  '--import',
  'tsx',
  'tests/agents/recording/main.ts',
  ...process.argv.slice(2),
])
