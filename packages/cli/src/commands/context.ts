import { Option } from 'commander'
import { wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { clean, cleanLine } from '../terminal/clean.ts'
import { age, count } from '../terminal/words.ts'

const SUMMARY_LENGTH = 60

export const context: Register = (program, { connect, cwd, terminal }) => {
  const group = program.command('context').description("show a project's shared context, or bring an old version back")
  const subcommand = (usage: string, description: string) =>
    group
      .command(usage, { isDefault: usage === 'show' })
      .description(description)
      .option('--project <project>', 'a name or a path (default: this project)')
      .option('--role <role>', 'whose context (default: context.default_role in config.toml)')
      .option('--json', 'print JSON')

  subcommand('show', 'print the context and recent ledger entries')
    .argument('[project]', 'the same as --project')
    .option('--at <version>', 'an earlier version', wholeNumber)
    .addOption(
      new Option('--level <level>', 'how much of the ledger')
        .choices(['quick', 'standard', 'deep'] as const)
        .default('standard' as const),
    )
    .option('--skip <count>', 'leave out this many of the newest ledger entries', wholeNumber)
    .action(async (project, { at: version, skip: offset, json, ...options }) => {
      const client = await connect()
      const { context, text } = await client.get('context', { project, cwd, version, offset, ...options })
      if (json) return terminal.json(context)
      terminal.print(clean(text))
      if (context.next_offset)
        terminal.note(terminal.paint('dim', `\`--skip ${context.next_offset}\` shows older entries.`))
    })

  subcommand('history', 'list its versions, newest first')
    .argument('[project]', 'the same as --project')
    .option('-n, --limit <count>', 'at most this many', wholeNumber, 20)
    .option('--skip <count>', 'leave out this many of the newest', wholeNumber)
    .action(async (project, { skip: offset = 0, json, ...options }) => {
      const client = await connect()
      const versions = await client.get('context-history', { project, cwd, offset, ...options })
      if (json) return terminal.json(versions)
      if (versions.length === 0) return terminal.print('No versions. Agents save them with `session_save_handoff`.')
      for (const { version, saved_at, kind, base_version, open_todos, last_summary } of versions) {
        const origin = base_version === null ? kind : `${kind} from ${base_version}`
        const summary = [...cleanLine(last_summary)].slice(0, SUMMARY_LENGTH).join('')
        const cells = [
          age(saved_at ?? '').padEnd(4),
          origin.padEnd(17),
          count(open_todos.length, 'to-do').padEnd(10),
          summary,
        ]
        terminal.print(`${terminal.paint('cyan', String(version).padStart(4))}  ${cells.join('  ').trimEnd()}`)
      }
      if (versions.at(-1)?.version !== 1)
        terminal.note(terminal.paint('dim', `\`--skip ${offset + versions.length}\` shows older ones.`))
    })

  subcommand('checkout', 'bring an old version back as a new one')
    .argument('<version>', 'its number in `context history`', wholeNumber)
    .action(async (version, { json, ...options }) => {
      const client = await connect()
      const made = await client.post('context-checkout', { cwd, version, ...options })
      if (json) terminal.json(made)
      else terminal.print(`Version ${version} is back, as version ${made.version}.`)
    })
}
