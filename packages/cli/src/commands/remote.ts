import { readFile } from 'node:fs/promises'
import { text } from 'node:stream/consumers'
import { type Environment, expandPath } from '@handshake/core/environment'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { count } from '../terminal/words.ts'

export const remote: Register = (program, { connect, cwd, env, home, terminal }) => {
  const group = program.command('remote').description('name the git remote that push and pull use')

  group
    .command('show', { isDefault: true })
    .description('show the remote')
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const shown = await (await connect()).get('remote', {})
      if (json) return terminal.json(shown)
      if (!shown.url) return terminal.print('No remote is set. `handshake remote set URL` names one.')
      const when = shown.everyMinutes > 0 ? `every ${count(shown.everyMinutes, 'minute')}` : 'by hand'
      terminal.print(`${cleanLine(shown.url)}\nThis machine is the branch ${shown.branch}, and syncs ${when}.`)
    })

  group
    .command('set')
    .description('sync through this repository, encrypted')
    .argument('<url>', 'a git repository kept for the purpose')
    .option('--key <file>', "another machine's `remote key`, or - for stdin")
    .option('--force', "accept this project's own remote")
    .option('--json', 'print JSON')
    .action(async (url, { key: file, force, json }) => {
      const key = file === undefined ? undefined : await readKey(file, env)
      const set = await (await connect()).post('set-remote', { url, cwd, key, force, sshAgent: env.SSH_AUTH_SOCK })
      if (json) return terminal.json(set)
      terminal.print(`\`handshake push\` and \`handshake pull\` now use ${cleanLine(set.url)}.`)
      if (!set.isNewKey) return
      terminal.print('Keep a copy of what `handshake remote key` prints: nothing there can be read without it.')
      terminal.print('On another machine, give it to `handshake remote set URL --key FILE`.')
    })

  group
    .command('key')
    .description('print the secret key, to bring it to another machine')
    .action(async () => terminal.print(cleanLine((await readKey(home.remoteKey, env)).replace(/^#.*$/gm, '').trim())))

  group
    .command('remove')
    .description('stop syncing; the key and the sessions stay')
    .action(async () => {
      await (await connect()).post('remove-remote', {})
      terminal.print('No remote is set. What was pushed is still there.')
    })
}

async function readKey(file: string, env: Environment): Promise<string> {
  try {
    return await (file === '-' ? text(process.stdin) : readFile(expandPath(file, env), 'utf8'))
  } catch (error) {
    // `file` is not repeated, since someone may have given the key itself.
    throw new HandshakeError(
      'REMOTE_KEY_WRONG',
      `The key file could not be read (${codeOf(error) ?? messageOf(error)}).`,
      'The first `handshake remote set URL` makes a key. `--key` takes a file that holds one, or - for stdin.',
    )
  }
}
