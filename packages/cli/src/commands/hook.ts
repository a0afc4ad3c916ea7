import { runHook } from '@handshake/hooks/client/run'
import type { Register } from '../cli.ts'

// bin/handshake.js sends the usual form straight to the hook client's own bundle.
export const hook: Register = (program, { env }) => {
  program
    .command('hook')
    .description("take an agent's hook payload on stdin (setup installs the calls)")
    .argument('<agent>', 'the agent that sends it')
    .argument('[event]', 'its name, for an agent whose payload does not say')
    .option('--home <dir>', "Handshake's home, in place of HANDSHAKE_HOME")
    .action((agent, event, { home }) => runHook({ agent, event }, home, env))
}
