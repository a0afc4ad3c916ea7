import type { Api } from '@handshake/daemon/api/operations/index'
import type { MessageView } from '@handshake/daemon/history/sessions/view'
import { OPTIONAL_SESSION_HELP } from '../arguments.ts'
import type { Register } from '../cli.ts'
import type { Client } from '../client.ts'
import { safeJson } from '../terminal/clean.ts'
import { page } from '../terminal/pager.ts'

export const show: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('show')
    .description("print a session's conversation")
    .argument('[session...]', OPTIONAL_SESSION_HELP)
    .option('--all', 'include turns that were rewound')
    .option('--full', 'print tool output and reasoning whole')
    .option('--redact', 'replace secrets with placeholders')
    .option('--no-pager', 'print straight to the terminal')
    .option('--json', 'print JSON, with everything whole')
    .action(async (words, { all, full, redact, pager, json }) => {
      const client = await connect()
      const details = await client.get('session', { session: words.join(' ') || undefined, cwd, redact })
      const request = { session: details.session.id, all, redact }

      if (json) {
        // Written a message at a time, since a long session does not fit in one string.
        terminal.print(`${safeJson(details, 2).slice(0, -2)},\n  "messages": [`)
        let separator = ' '
        for await (const message of messagesOf(client, request)) {
          terminal.print(`  ${separator} ${safeJson(message)}`)
          separator = ','
        }
        terminal.print('  ]\n}')
        return
      }

      async function* blocks(): AsyncGenerator<string> {
        const { conversationRenderer, renderHeader } = await import('../terminal/conversation.ts')
        const render = conversationRenderer(terminal, details, { full })
        yield renderHeader(terminal, details)
        for await (const message of messagesOf(client, request)) yield* render(message)
      }
      const paged = pager && terminal.interactive && (await page(blocks(), env))
      if (!paged) for await (const block of blocks()) terminal.print(block)
    })
}

async function* messagesOf(client: Client, request: Api['messages']['input']): AsyncGenerator<MessageView> {
  for (let after: number | null = 0; after !== null; ) {
    const batch: { messages: MessageView[]; next: number | null } = await client.get('messages', { ...request, after })
    yield* batch.messages
    after = batch.next
  }
}
