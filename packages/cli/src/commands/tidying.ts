import type { ThreadView } from '@handshake/daemon/history/sessions/view'
import { OPTIONAL_SESSION_HELP, SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import type { Client } from '../client.ts'
import { cleanLine } from '../terminal/clean.ts'

export const rename: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('rename')
    .description('give a conversation a title of your own')
    .argument('<session>', SESSION_HELP)
    .argument('<title...>')
    .option('--json', 'print JSON')
    .action(async (session, words, { json }) => {
      const thread = await (await connect()).post('rename', { session, cwd, title: words.join(' ') })
      if (json) terminal.json(thread)
      else terminal.print(cleanLine(`Renamed ${thread.id} to "${thread.title}".`))
    })
}

export const pin = toggle('pin', 'keep a conversation at the top of lists', 'Pinned', (client, reference) =>
  client.post('pin', { ...reference, pinned: true }),
)

export const unpin = toggle('unpin', 'list it by its age again', 'Unpinned', (client, reference) =>
  client.post('pin', { ...reference, pinned: false }),
)

export const archive = toggle('archive', 'leave a conversation out of lists', 'Archived', (client, reference) =>
  client.post('archive', { ...reference, archived: true }),
)

export const unarchive = toggle('unarchive', 'list it again', 'Unarchived', (client, reference) =>
  client.post('archive', { ...reference, archived: false }),
)

function toggle(
  name: string,
  description: string,
  done: string,
  change: (client: Client, reference: { session?: string; cwd: string }) => Promise<ThreadView>,
): Register {
  return (program, { connect, cwd, terminal }) => {
    program
      .command(name)
      .description(description)
      .argument('[session...]', OPTIONAL_SESSION_HELP)
      .option('--json', 'print JSON')
      .action(async (words, { json }) => {
        const thread = await change(await connect(), { session: words.join(' ') || undefined, cwd })
        if (json) return terminal.json(thread)
        terminal.print(cleanLine(`${done} ${thread.id}  ${thread.title ?? ''}`.trimEnd()))
        if (thread.archived) terminal.note(terminal.paint('dim', '`handshake list --archived` still shows it.'))
      })
  }
}
