import type { RunKind, Runner } from './runner.ts'

/**
 * An agent's command line. Each field is names with spaces between. An option that is neither a flag nor a list takes the
 * next word if that is no option, so one that is not known here is kept with what may be its value.
 */
export interface Grammar {
  /** Options that take no value. */
  flags: string
  /** Options that take every word up to the next option. */
  lists?: string
  /** Options that hold for one start only: its prompt, and its choice of session or folder. */
  once: string
  /** Options and subcommands that ask for a run without a screen. They hold for one start too. */
  headless: string
  /** Options and subcommands that start no session. */
  other: string
}

export interface Option {
  name: string
  values: string[]
  /** As it was typed. */
  words: string[]
}

const OPTION = /^(--?[^\s=-][^\s=]*)(?:=(.*))?$/s

export function among(names: string | undefined, name: string | undefined): boolean {
  return name !== undefined && (names?.split(/\s+/).includes(name) ?? false)
}

/** A command line's options, and its first plain word, which is a subcommand if it has one. */
export function splitArguments(grammar: Grammar, args: readonly string[]): { options: Option[]; first?: string } {
  const end = args.indexOf('--')
  const options: Option[] = []
  let first: string | undefined
  let open: Option | undefined
  for (const word of args.slice(0, end < 0 ? undefined : end).flatMap((each) => unbundled(grammar, each))) {
    const [, name, value] = OPTION.exec(word) ?? []
    if (name) {
      const option = { name, values: value === undefined ? [] : [value], words: [word] }
      options.push(option)
      open = value === undefined && !among(grammar.flags, name) ? option : undefined
    } else if (open) {
      open.values.push(word)
      open.words.push(word)
      if (!among(grammar.lists, open.name)) open = undefined
    } else first ??= word
  }
  return { options, first }
}

/** `-cp` is `-c -p` where `-c` is a flag, and `-rID` is `-r ID` where `-r` is known to be none. */
function unbundled(grammar: Grammar, word: string): string[] {
  const known = (name: string): boolean => Object.values(grammar).some((names) => among(names, name))
  const [, short, rest] = /^(-\w)([^\s=]+)$/.exec(word) ?? []
  if (!short || !rest || known(word) || !known(short)) return [word]
  return [short, ...(among(grammar.flags, short) ? unbundled(grammar, `-${rest}`) : [rest])]
}

/** The value that the last of some options was given, or '' if it has none. Nothing if none of them is there. */
export function optionValue(grammar: Grammar, args: readonly string[], names: string): string | undefined {
  const option = splitArguments(grammar, args).options.findLast(({ name }) => among(names, name))
  return option && (option.values[0] ?? '')
}

export function readingBy(grammar: Grammar): Pick<Runner, 'kindOf' | 'lastingOptions'> {
  return {
    kindOf(args): RunKind {
      const { options, first } = splitArguments(grammar, args)
      const asks = (names: string): boolean => among(names, first) || options.some(({ name }) => among(names, name))
      if (asks(grammar.other)) return 'other'
      return asks(grammar.headless) ? 'headless' : 'screen'
    },
    lastingOptions: (args) =>
      splitArguments(grammar, args).options.flatMap(({ name, words }) =>
        among(grammar.once, name) || among(grammar.headless, name) ? [] : words,
      ),
  }
}
