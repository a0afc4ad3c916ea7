import type { Argument, CommandUnknownOpts, Option } from 'commander'

export interface Candidate {
  value: string
  description?: string
}

/** What may stand at the end of a command line. */
export interface Expectation {
  /** The word so far, without its `lead`. */
  partial: string
  /** The `--flag=` that the word starts with. */
  lead: string
  known: Candidate[]
  /** The name that `--help` gives the value, such as "session". */
  placeholder?: string
}

/** Follows the words after `handshake` through the program. The last is the one being typed. */
export function expectationAfter(program: CommandUnknownOpts, words: string[]): Expectation {
  const partial = words.at(-1) ?? ''
  let command = program
  let awaited: Option | undefined
  let operands = 0
  let flagsEnded = false

  for (const word of words.slice(0, -1)) {
    const subcommand =
      operands === 0 && command.commands.find((each) => [each.name(), ...each.aliases()].includes(word))
    if (awaited) awaited = undefined
    else if (word === '--') flagsEnded = true
    else if (word.startsWith('-') && !flagsEnded) awaited = optionWithValue(command, word)
    else if (word === 'help' && command.commands.length > 0 && !partial.startsWith('-')) continue
    else if (subcommand) command = subcommand
    else operands++
  }

  if (awaited) return { partial, lead: '', ...valuesOf(awaited) }
  const help = command.createHelp()
  if (partial.startsWith('-') && !flagsEnded) {
    const [, flag = '', value = ''] = /^(--[\w-]+)=(.*)$/.exec(partial) ?? []
    const joined = optionWithValue(command, flag)
    if (joined) return { partial: value, lead: `${flag}=`, ...valuesOf(joined) }
    const flags = help
      .visibleOptions(command)
      .map(({ long, short, description }) => ({ value: long ?? short ?? '', description }))
    return { partial, lead: '', known: flags }
  }

  const last = command.registeredArguments.at(-1)
  const argument = command.registeredArguments[operands] ?? (last?.variadic ? last : undefined)
  if (argument) return { partial, lead: '', ...valuesOf(argument) }
  const subcommands = operands === 0 ? help.visibleCommands(command) : []
  return {
    partial,
    lead: '',
    known: subcommands.map((each) => ({ value: each.name(), description: each.description() })),
  }
}

function optionWithValue(command: CommandUnknownOpts, flag: string): Option | undefined {
  return command.options.find(({ long, short, required }) => required && [long, short].includes(flag))
}

function valuesOf(taker: Option | Argument): Pick<Expectation, 'known' | 'placeholder'> {
  return {
    known: (taker.argChoices ?? []).map((value) => ({ value })),
    placeholder: 'flags' in taker ? /<(\w+)/.exec(taker.flags)?.[1] : taker.name(),
  }
}
