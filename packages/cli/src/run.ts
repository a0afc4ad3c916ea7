import { build } from '@handshake/core/build'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { locateHome } from '@handshake/core/home'
import { Command, CommanderError } from 'commander'
import type { Cli, Register } from './cli.ts'
import { connect, connectBriefly } from './connect.ts'
import { checkSubcommand, withLikelySuggestions } from './suggestions.ts'
import { clean } from './terminal/clean.ts'
import { stdout } from './terminal/stdout.ts'
import { createTerminal } from './terminal/terminal.ts'

const FAILED = 1
const WRONG_USAGE = 2

/** Runs this process's command line against some commands, and sets the exit code. */
export async function run(commands: readonly Register[]): Promise<void> {
  const { env } = process
  const terminal = createTerminal(env)
  // While the daemon works on its answer.
  setImmediate(stdout)

  try {
    const home = locateHome(env)
    const args = process.argv.slice(2)
    if (args.length === 0) args.push(terminal.interactive && env.TERM !== 'dumb' ? 'restore' : '--help')
    await createProgram(commands, {
      env,
      home,
      terminal,
      cwd: currentDirectory(),
      connect: () => connect(home, env, terminal.note),
      connectBriefly: () => connectBriefly(home, env, terminal.note),
    }).parseAsync(args, { from: 'user' })
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_USAGE
      return
    }
    const known = error instanceof HandshakeError
    terminal.note(`${terminal.paint('red', 'error:')} ${clean(messageOf(error))}`)
    terminal.note(known ? clean(error.remedy) : 'Run `handshake doctor` to check the installation.')
    process.exitCode = known && ['INVALID_REQUEST', 'AGENT_UNKNOWN'].includes(error.code) ? WRONG_USAGE : FAILED
  }
}

/** For the commands that must feel instant. Each file in `quick/` is bundled alone, and bin/handshake.js names them. */
export function runAlone(command: Register): void {
  // Everything has been written by then, and Node would spend milliseconds on freeing memory.
  process.once('beforeExit', () => process.exit())
  void run([command])
}

export function createProgram(commands: readonly Register[], cli: Cli): Command {
  const program = new Command('handshake')
    .description('Saves every AI coding session, and resumes it natively in another agent.')
    .version(build.version)
    .showHelpAfterError('Add --help for usage.')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => stdout().write(text),
      outputError: (error, write) => write(withLikelySuggestions(error)),
    })
  for (const register of commands) register(program, cli)
  for (const group of program.commands) group.hook('preSubcommand', checkSubcommand)
  return program
}

/** A shell can sit in a directory that has since been deleted. */
function currentDirectory(): string {
  try {
    return process.cwd()
  } catch {
    return process.env.PWD ?? '/'
  }
}
