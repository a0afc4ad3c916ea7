import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'

export const handoffArchive: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('handoff-archive')
    .description('archive a topic handoff that is finished')
    .argument('<topic...>', 'its topic, or words of it')
    .option('--project <project>', 'a path or a name; by default the current one')
    .option('--json', 'print JSON')
    .action(async (words, { project, json }) => {
      const archived = await (await connect()).post('archive-handoff', { topic: words.join(' '), project, cwd })
      if (json) return terminal.json(archived)
      terminal.print(`Archived the handoff "${cleanLine(archived.topic)}".`)
      for (const problem of archived.problems) terminal.note(cleanLine(problem))
    })
}
