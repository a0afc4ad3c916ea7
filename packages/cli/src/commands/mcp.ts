import { expandPath } from '@handshake/core/environment'
import { locateHome } from '@handshake/core/home'
import type { Register } from '../cli.ts'
import { bridge } from '../mcp/bridge.ts'

export const mcp: Register = (program, { env, cwd }) => {
  program
    .command('mcp')
    .description('serve the MCP tools on stdio (setup registers this in each agent)')
    .option('--agent <agent>', 'the agent that runs it')
    .option('--home <dir>', "Handshake's home, in place of HANDSHAKE_HOME")
    .action(async ({ agent, home }) => {
      const own = home ? { ...env, HANDSHAKE_HOME: expandPath(home, env) } : env
      await bridge(locateHome(own), own, agent, cwd)
    })
}
