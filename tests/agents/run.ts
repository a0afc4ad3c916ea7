// npm run test:agents -- [--latest] [arguments for vitest]
import { installAgents } from './harness/install.ts'
import { runSealed } from './harness/seal.ts'

const args = process.argv.slice(2)
const agents = installAgents(args.includes('--latest') ? 'latest' : 'pinned')
const forVitest = args.filter((arg) => arg !== '--latest')

process.exitCode = runSealed(agents, ['node_modules/vitest/vitest.mjs', 'run', '--project', 'agents', ...forVitest])
