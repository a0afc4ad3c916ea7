import { HandshakeError } from '@handshake/core/errors'
import { exactly, hasSession, requireTmux, tmuxIn } from '@handshake/core/tmux'
import { LANE_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { handOver } from '../hand-over.ts'
import { notRunning } from '../lanes/send.ts'

export const attach: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('attach')
    .description("join a lane's tmux session")
    .argument('<session...>', LANE_HELP)
    .action(async (words) => {
      const client = await connect()
      const { name, tmux: place } = await client.get('lane', { session: words.join(' ') })
      if (!place || !(await hasSession(tmuxIn(env, place), place.session))) throw notRunning(name)
      const target = ['-t', exactly(place.session)]
      if (env.TMUX?.startsWith(`${place.socket},`)) return void (await tmuxIn(env, place)(['switch-client', ...target]))
      if (!terminal.interactive)
        throw new HandshakeError('LANE_REFUSED', 'Attaching needs a terminal.', 'Run the command in one.')
      const command = [requireTmux(env), '-S', place.socket, 'attach-session', ...target]
      process.exitCode = await handOver(command, { cwd, env: { ...env, TMUX: undefined } })
    })
}
