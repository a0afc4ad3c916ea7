import { Argument } from 'commander'
import type { Register } from '../cli.ts'
import { answer } from '../completion/answer.ts'
import { expectationAfter } from '../completion/expectation.ts'
import { COMPLETE_COMMAND, scripts } from '../completion/scripts.ts'

export const completion: Register = (program, cli) => {
  program
    .command('completion')
    .description("print a shell's completion script")
    .addArgument(new Argument('<shell>', 'the shell to complete in').choices(['bash', 'zsh', 'fish'] as const))
    .addHelpText(
      'after',
      `
Add one line to the shell's start-up file:
  eval "$(handshake completion bash)"   ~/.bashrc
  eval "$(handshake completion zsh)"    ~/.zshrc, after compinit
  handshake completion fish | source    ~/.config/fish/config.fish`,
    )
    .action((shell) => cli.terminal.print(scripts[shell]))

  program
    .command(COMPLETE_COMMAND, { hidden: true })
    .argument('[words...]')
    .action(async (words) => {
      for (const line of await answer(cli, expectationAfter(program, words))) cli.terminal.print(line)
    })
}
