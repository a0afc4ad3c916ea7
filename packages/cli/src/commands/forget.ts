import { codeOf, HandshakeError } from '@handshake/core/errors'
import type { Api } from '@handshake/daemon/api/operations/index'
import { whatGoes, whatRemains } from '@handshake/daemon/features/forget/describe'
import type { SessionView } from '@handshake/daemon/history/sessions/view'
import { SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import type { Client } from '../client.ts'
import { cleanLine } from '../terminal/clean.ts'
import { confirm } from '../terminal/confirm.ts'
import { withProgress } from '../terminal/progress.ts'

type Forgetting = Api['forget-sessions']['output'][number]

export const forget: Register = (program, { connect, terminal }) => {
  program
    .command('forget')
    .description('erase sessions, and never save them again')
    .argument('<session...>', `${SESSION_HELP}; or several ids`)
    .option('--thread', 'also erase the rest of the conversation, in every agent')
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .action(async (words, { thread, yes, json }) => {
      const client = await connect()
      const names = await namesIn(client, words)
      const plans = await client.post('forget-sessions', { sessions: names, threads: thread, dryRun: true })
      const sessions = plans.map(({ session }) => session.id)
      if (!yes) {
        terminal.note(plans.map(describe).join('\n'))
        const question = `Forget ${sessions.length === 1 ? 'it' : `these ${sessions.length} sessions`} for good?`
        if (!(await confirm(terminal, question, yes))) return terminal.note('Nothing was changed.')
      }
      const results = await withProgress(client, 'forget', client.post('forget-sessions', { sessions }))
      if (json) terminal.json(names.length > 1 || thread ? results : results[0])
      else terminal.print(yes ? results.map(describe).join('\n') : `Forgot ${sessions.join(', ')}.`)
    })
}

/**
 * The words of one title, or else a session each. Then each must be an id or a whole title, or `forget fix login` could
 * erase one session for "fix" and another for "login".
 */
async function namesIn(client: Client, words: string[]): Promise<string[]> {
  const title = words.join(' ')
  if (words.length === 1 || (await sessionNamed(client, title))) return [title]
  for (const word of words) {
    const session = await sessionNamed(client, word)
    const text = word.toLowerCase()
    const isNamed = [session?.id, session?.nativeId].some((id) => id?.toLowerCase().startsWith(text))
    if (isNamed || session?.title?.toLowerCase() === text) continue
    throw new HandshakeError(
      'SESSION_NOT_FOUND',
      cleanLine(`No session matches "${title}", and "${word}" is no session's id or whole title. Nothing was changed.`),
      'Run `handshake list --sessions` and give its ids.',
    )
  }
  return words
}

async function sessionNamed(client: Client, session: string): Promise<SessionView | undefined> {
  try {
    return (await client.get('session', { session })).session
  } catch (error) {
    if (codeOf(error) !== 'SESSION_NOT_FOUND') throw error
    return undefined
  }
}

function describe(forgetting: Forgetting): string {
  const { forgotten, session, copies, earlier } = forgetting
  const name = ({ id, agent, title }: Forgetting['session']): string => `${id}  ${agent}  ${title ?? ''}`.trimEnd()
  return [
    `${forgotten ? 'Forgot' : 'This will erase'} ${name(session)}`,
    ...whatGoes(forgetting).map((line) => `  ${line}`),
    ...whatRemains(forgetting),
    ...(copies.length > 0 ? ['Sessions restored from it keep their own copy:'] : []),
    ...copies.map((copy) => `  ${name(copy)}`),
    ...(earlier.length > 0 ? ['Earlier sessions of this conversation stay, unless you pass --thread:'] : []),
    ...earlier.map((each) => `  ${name(each)}`),
  ]
    .map(cleanLine)
    .join('\n')
}
