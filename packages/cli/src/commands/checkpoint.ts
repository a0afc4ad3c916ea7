import { collect, OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { count } from '../terminal/words.ts'

const OMISSIONS_SHOWN = 5

export const checkpoint: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('checkpoint')
    .description('mark this moment, to return to later')
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .option('--title <title>', 'a name for it, which also becomes the title of the session')
    .option('--summary <text>', 'where the work stands')
    .option('--decision <text>', 'something that is settled; may be repeated', collect)
    .option('--topic <topic>', 'also save a handoff under this name')
    .option('--json', 'print JSON')
    .action(async (words, { decision: decisions, json, ...notes }) => {
      const client = await connect()
      const made = await client.post('checkpoint', { session: words.join(' ') || undefined, cwd, decisions, ...notes })
      if (json) return terminal.json(made)

      const { id, sessionId, files, problem, notStored, handoff } = made
      const tree =
        files === null ? `without files. ${cleanLine(problem ?? '')}` : `with ${count(files, 'uncommitted file')}.`
      terminal.print(`Checkpoint ${terminal.paint('cyan', id)} of session ${sessionId}, ${tree}`)
      for (const { path, reason } of notStored.slice(0, OMISSIONS_SHOWN))
        terminal.print(`  only named: ${cleanLine(path)} (${reason})`)
      if (notStored.length > OMISSIONS_SHOWN) terminal.print(`  and ${notStored.length - OMISSIONS_SHOWN} more`)
      if (!handoff) return
      terminal.print(
        `Handoff "${cleanLine(handoff.topic)}", with ${count(handoff.pending, 'pending item')}: ${cleanLine(handoff.objective)}`,
      )
      if (handoff.path) terminal.print(`  ${cleanLine(handoff.path)}`)
      terminal.print('To resume it, say "pick up where I left off" in any agent.')
      for (const problem of handoff.problems) terminal.note(cleanLine(problem))
    })
}
