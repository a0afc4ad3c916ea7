import { type CommandUnknownOpts, Help } from 'commander'
import type { Register } from '../cli.ts'
import { subcommandNamed } from '../suggestions.ts'

/** What the first screen shows. It must fit 80 columns and 24 lines. */
const DAILY = ['run', 'restore', 'list', 'search', 'show', 'undo', 'status', 'ui']

const FIRST_STEPS = `To start:
  handshake setup           once: save after every response
  handshake                 pick a session, and an agent to carry it on in
  handshake restore codex   carry this project's latest session on in Codex

\`handshake help --all\` lists every command; \`handshake help COMMAND\` tells more.
`

/** Registered last, since a command inherits the help of the program as it is then. */
export const help: Register = (program) => {
  program
    .command('help')
    .description('show the commands of daily use, or explain one')
    .argument('[command...]', 'the command to explain')
    .option('--all', 'list every command, by group')
    .action((words) => commandNamed(program, words).help())

  program.configureHelp({
    subcommandTerm: (command) => [command.name(), ...command.aliases()].join(', '),
    // In the arguments, so that `--help --all` does the same.
    formatHelp: (command, helper) =>
      command.args.includes('--all')
        ? Help.prototype.formatHelp.call(helper, command, helper)
        : firstScreen(command, helper),
  })
}

function commandNamed(parent: CommandUnknownOpts, [word, ...rest]: string[]): CommandUnknownOpts {
  if (word === undefined || parent.commands.length === 0) return parent
  return commandNamed(subcommandNamed(parent, word), rest)
}

function firstScreen(program: CommandUnknownOpts, helper: Help): string {
  const width = Math.max(...DAILY.map((name) => name.length))
  const rows = DAILY.flatMap((name) => program.commands.filter((each) => each.name() === name)).map((each) =>
    helper.formatItem(each.name(), width, each.description(), helper),
  )
  const usage = `Usage: ${helper.commandUsage(program)}`
  return [usage, '', program.description(), '', 'Every day:', ...rows, '', FIRST_STEPS].join('\n')
}
