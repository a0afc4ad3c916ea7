import { runHook } from '@handshake/hooks/client/run'
import type { Register } from '../cli.ts'

// bin/handshake.js sends the usual form straight to the hook client's own bundle.
export const hook: Register = (program, { env }) => {
  program
    .command('hook')
    .description("take an agent's hook payload on stdin (setup installs the calls)")
    .argument('<agent>', 'the agent that sends it')
    .option('--home <dir>', "Handshake's home, in place of HANDSHAKE_HOME")
    .action((agent, { home }) => runHook(agent, home, env))
}
