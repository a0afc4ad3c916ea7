import type { CommandUnknownOpts } from 'commander'
import distance from 'damerau-levenshtein'

const UNKNOWN = /^(error: unknown (command|option) '(.*)')(?:\n\(Did you mean (?:one of )?(.*)\?\))?\n$/
/** From this length on, a word may have two slips. */
const LONG_WORD = 8

/** Commander suggests whatever shares two letters in five with an unknown word. This keeps what a typo explains. */
export function withLikelySuggestions(error: string): string {
  const [, complaint, kind, typed = '', offered] = UNKNOWN.exec(error) ?? []
  if (!complaint) return error
  const likely = offered?.split(', ').filter((name) => isTypo(typed, name)) ?? []
  const lines = [complaint]
  if (likely.length > 0) lines.push(`(Did you mean ${likely.join(' or ')}?)`)
  if (kind === 'command') lines.push('`handshake help --all` lists every command.')
  return `${lines.join('\n')}\n`
}

/** Ends as commander does at an unknown command, if the word names none. */
export function subcommandNamed(parent: CommandUnknownOpts, word: string): CommandUnknownOpts {
  const command = parent.commands.find((each) => [each.name(), ...each.aliases()].includes(word))
  if (command) return command
  const likely = parent
    .createHelp()
    .visibleCommands(parent)
    .map((each) => each.name())
    .filter((name) => isTypo(word, name))
  const suggestion = likely.length > 0 ? `\n(Did you mean ${likely.join(', ')}?)` : ''
  return parent.error(`error: unknown command '${word}'${suggestion}`)
}

/** Commander hands a mistyped subcommand to the group's default one, which then has "too many arguments". */
export function checkSubcommand(group: CommandUnknownOpts): void {
  const [word] = group.args
  if (word && !word.startsWith('-')) subcommandNamed(group, word)
}

function isTypo(typed: string, name: string): boolean {
  const [one = '', other = ''] = [typed, name].map((word) => word.replace(/^--/, '').toLowerCase())
  const length = Math.max(one.length, other.length)
  if (one.length > 2 && other.startsWith(one)) return true
  return length > 2 && distance(one, other).steps <= (length < LONG_WORD ? 1 : 2)
}
