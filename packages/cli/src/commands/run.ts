import { setTimeout as delay } from 'node:timers/promises'
import { findExecutable } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { agentList } from '../arguments.ts'
import type { Cli, Register } from '../cli.ts'
import { type Plan, relay } from '../failover/relay.ts'
import { handOver } from '../hand-over.ts'
import { locations } from '../locations.ts'
import { clean } from '../terminal/clean.ts'

/** A full screen is about to hide the warnings. */
const TIME_TO_READ = 3000
/** How long a daemon that does not answer may keep the user from the agent. */
const TIME_TO_PLAN = 10_000

export const run: Register = (program, cli) => {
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
      // A call that the daemon has not answered must not outlast the agent.
      process.exit(await runAgent(cli, { ...splitOperands(command.args, process.argv), next, yes }))
    })
}

async function runAgent(
  cli: Cli,
  request: { agent?: string; args: string[]; next?: string[]; yes?: boolean },
): Promise<number> {
  const { connect, cwd, env, terminal } = cli
  const { agent, args, next, yes } = request
  const warn = (text: string): void => terminal.note(terminal.paint('yellow', `[Handshake] ${clean(text)}`))
  // Behind an alias, trouble of Handshake's own must not keep the user from the agent.
  const plainCommand = agent && !yes && !next && findExecutable(agent, env) ? [agent, ...args] : undefined

  let plan: Plan
  try {
    const planning = connect().then((client) => client.post('plan-run', { ...request, cwd, env: locations(env) }))
    plan = await (plainCommand ? Promise.race([planning, noAnswer()]) : planning)
  } catch (error) {
    const known = error instanceof HandshakeError ? error : undefined
    if (!plainCommand || known?.code.startsWith('AGENT_')) throw error
    warn(`${messageOf(error)} ${known?.remedy ?? 'Run `handshake doctor`.'} Until then, a usage limit is not handled.`)
    return handOver(plainCommand, { cwd, env })
  }

  const canAnswer = !plan.asks || terminal.interactive
  if (next && !canAnswer) throw nobodyToAsk()
  if (plan.kind === 'other' || !canAnswer) return handOver(plan.command, { cwd, env })
  for (const warning of plan.warnings) warn(warning)
  if (plan.warnings.length > 0 && plan.kind === 'screen' && terminal.interactive) await delay(TIME_TO_READ)
  return relay(cli, plan)
}

/** Commander drops the `--`, so it would take the first argument of `run -- -p hello` for the agent. */
function splitOperands(operands: readonly string[], argv: readonly string[]): { agent?: string; args: string[] } {
  const afterDashes = argv.includes('--') ? argv.length - argv.indexOf('--') - 1 : 0
  return operands.length > afterDashes ? { agent: operands[0], args: operands.slice(1) } : { args: [...operands] }
}

async function noAnswer(): Promise<never> {
  await delay(TIME_TO_PLAN, undefined, { ref: false })
  throw new HandshakeError('DAEMON_UNAVAILABLE', 'The daemon does not answer.', 'Run `handshake doctor`.')
}

function nobodyToAsk(): HandshakeError {
  return new HandshakeError(
    'CONFIRMATION_NEEDED',
    'Nothing was started: at a limit there would be no terminal to ask on.',
    'Pass --yes to switch without asking.',
  )
}
