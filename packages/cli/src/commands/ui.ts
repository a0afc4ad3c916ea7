import { spawn } from 'node:child_process'
import { findExecutable } from '@handshake/core/environment'
import type { Register } from '../cli.ts'
import { locations } from '../locations.ts'

export const ui: Register = (program, { connect, env, terminal }) => {
  program
    .command('ui')
    .description('read, carry on and rewind sessions in your browser')
    .option('--print-url', 'print the link instead of opening it')
    .option('--json', 'print the link as JSON')
    .action(async ({ printUrl, json }) => {
      const client = await connect()
      const url = client.url + (await client.post('page-link', { env: locations(env) })).path
      if (json) return terminal.json({ url })
      if (printUrl) return terminal.print(url)

      const opener = findExecutable(process.platform === 'darwin' ? 'open' : 'xdg-open', env)
      if (opener) {
        spawn(opener, [url], { detached: true, stdio: 'ignore' })
          .on('error', ({ message }) => terminal.note(`No browser could be opened: ${message}`))
          .unref()
      }
      terminal.print(
        `${opener ? 'Opening the page. If it does not appear, use' : 'Open'} this link, which works once:\n${url}`,
      )
    })
}
