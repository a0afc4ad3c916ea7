import { setTimeout as delay } from 'node:timers/promises'
import { findExecutable } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { agentList } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { type Plan, relay } from '../failover/relay.ts'
import { handOver } from '../hand-over.ts'
import { locations } from '../locations.ts'
import { clean } from '../terminal/clean.ts'

/** A full screen is about to hide the warnings. */
const TIME_TO_READ = 3000

export const run: Register = (program, cli) => {
  const { connect, cwd, env, terminal } = cli
  const warn = (text: string): void => terminal.note(terminal.paint('yellow', `[Handshake] ${clean(text)}`))

  program
    .command('run')
    .description('start an agent, and carry on in another when it hits a usage limit')
    .usage('[agent] [options] [-- arguments...]')
    .argument('[agent]', 'such as claude or codex (default: the first in failover.order that is not limited)')
    .argument('[arguments...]', "the agent's own, after --")
    .option('--then <agents>', 'where to go at a limit, such as codex,opencode (default: failover.order)', agentList)
    .option('-y, --yes', 'switch without asking')
    .showHelpAfterError("The agent's own options go after --. Add --help for usage.")
    .action(async (_agent, _arguments, { then: next, yes }, command) => {
      const { agent, args } = splitOperands(command.args, process.argv)
      let plan: Plan
      try {
        plan = await (await connect()).post('plan-run', { agent, next, yes, args, cwd, env: locations(env) })
      } catch (error) {
        // Behind an alias, trouble of Handshake's own must not keep the user from the agent.
        if (!agent || yes || next || !isOwnTrouble(error) || !findExecutable(agent, env)) throw error
        warn(`${error.message} ${error.remedy} Until then, a usage limit is not handled.`)
        process.exitCode = await handOver([agent, ...args], { cwd, env })
        return
      }

      const canAnswer = !plan.asks || terminal.interactive
      if (next && !canAnswer) throw nobodyToAsk()
      if (plan.kind === 'other' || !canAnswer) {
        process.exitCode = await handOver(plan.command, { cwd, env })
        return
      }
      for (const warning of plan.warnings) warn(warning)
      if (plan.warnings.length > 0 && plan.kind === 'screen' && terminal.interactive) await delay(TIME_TO_READ)
      process.exitCode = await relay(cli, plan)
    })
}

/** Commander drops the `--`, so it would take the first argument of `run -- -p hello` for the agent. */
function splitOperands(operands: readonly string[], argv: readonly string[]): { agent?: string; args: string[] } {
  const afterDashes = argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0
  return operands.length > afterDashes ? { agent: operands[0], args: operands.slice(1) } : { args: [...operands] }
}

function isOwnTrouble(error: unknown): error is HandshakeError {
  return error instanceof HandshakeError && !error.code.startsWith('AGENT_')
}

function nobodyToAsk(): HandshakeError {
  return new HandshakeError(
    'CONFIRMATION_NEEDED',
    'Nothing was started: at a limit there would be no terminal to ask on.',
    'Pass --yes to switch without asking.',
  )
}
