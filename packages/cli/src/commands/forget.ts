import type { Api } from '@handshake/daemon/api/operations/index'
import { SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { confirm } from '../terminal/confirm.ts'
import { withProgress } from '../terminal/progress.ts'
import { count } from '../terminal/words.ts'

type Forgetting = Api['forget']['output']

export const forget: Register = (program, { connect, terminal }) => {
  program
    .command('forget')
    .description('erase a session, and never save it again')
    .argument('<session...>', SESSION_HELP)
    .option('-y, --yes', 'do not ask')
    .option('--json', 'print JSON')
    .action(async (words: string[], { yes, json }: { yes?: boolean; json?: boolean }) => {
      const client = await connect()
      const plan = await client.post('forget', { session: words.join(' '), dryRun: true })
      if (!yes) {
        terminal.note(describe(plan))
        if (!(await confirm(terminal, 'Forget it for good?', yes))) return terminal.note('Nothing was changed.')
      }
      const result = await withProgress(client, 'forget', client.post('forget', { session: plan.session.id }))
      if (json) terminal.json(result)
      else terminal.print(yes ? describe(result) : `Forgot ${result.session.id}.`)
    })
}

function describe({
  forgotten,
  session,
  subagents,
  checkpoints,
  briefs,
  topics,
  transcript,
  copies,
  setAside,
}: Forgetting): string {
  const name = ({ id, agent, title }: Forgetting['session']): string => `${id}  ${agent}  ${title ?? ''}`.trimEnd()
  const amounts = {
    message: session.messageCount,
    subagent: subagents.length,
    checkpoint: checkpoints,
    'saved brief': briefs.length,
    'topic handoff': topics.length,
  }
  const contents = Object.entries(amounts).flatMap(([noun, amount]) => (amount > 0 ? count(amount, noun) : []))
  return [
    `${forgotten ? 'Forgot' : 'This will erase'} ${name(session)}`,
    `  ${contents.join(', ') || 'no messages'}`,
    ...topics.flatMap(({ path }) => (path ? `  ${path}, with its lines in MEMORY.md and the daily log` : [])),
    ...(transcript ? [`The agent's own transcript is not touched: ${transcript}`] : []),
    ...setAside.map((folder) => `A damaged database that was set aside may hold it until you delete ${folder}`),
    ...(copies.length > 0 ? ['Sessions restored from it keep their own copy:'] : []),
    ...copies.map((copy) => `  ${name(copy)}`),
  ]
    .map(cleanLine)
    .join('\n')
}
