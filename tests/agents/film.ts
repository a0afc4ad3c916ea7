// npx tsx tests/agents/film.ts makes the README's recording afresh. CONTRIBUTING.md says what it needs.
import { installAgents } from './harness/install.ts'
import { runSealed } from './harness/seal.ts'

process.exitCode = runSealed(installAgents('pinned'), ['--import', 'tsx', 'tests/agents/film/main.ts'])
