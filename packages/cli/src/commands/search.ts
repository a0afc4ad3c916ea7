import type { Hit } from '@handshake/daemon/history/search/search'
import { head } from '@handshake/daemon/model/text'
import { wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { noteImport } from '../terminal/progress.ts'
import type { Paint } from '../terminal/terminal.ts'
import { age } from '../terminal/words.ts'

/** The query travels in a URL, and only its first words count. */
const QUERY_LENGTH = 1000

export const search: Register = (program, { connect, cwd, terminal }) => {
  program
    .command('search')
    .description('search what was said, commands, paths and errors')
    .argument('<query...>', 'words that a message must all hold; put -- before one that starts with a dash')
    .option('-a, --agent <agent>', "only this agent's sessions")
    .option('--here', "only this project's")
    .option('-s, --session <session>', 'only this session, with those that it was restored from')
    .option('--all', 'include rewound turns')
    .option('--no-redact', 'show secrets as they were written')
    .option('-n, --limit <count>', 'at most this many (default: 20)', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (words, { here, json, ...filters }) => {
      const client = await connect()
      const query = head(words.join(' '), QUERY_LENGTH)
      const hits = await client.get('search', { ...filters, query, project: here ? cwd : undefined })
      const importing = client.importing()

      if (json) terminal.json(hits)
      else terminal.print(hits.map((hit) => formatHit(terminal.paint, hit)).join('\n\n') || 'Nothing matches.')
      if (importing) noteImport(terminal, importing)
    })
}

function formatHit(paint: Paint, hit: Hit): string {
  const facts = [hit.agent, hit.role, hit.createdAt && age(hit.createdAt), !hit.live && 'rewound'].filter(Boolean)
  const title = cleanLine(hit.title ?? '(untitled)')
  return `${paint('cyan', hit.sessionId)}  ${title}  ${paint('dim', cleanLine(facts.join(' · ')))}\n  ${highlighted(paint, hit)}`
}

function highlighted(paint: Paint, { snippet, highlights }: Hit): string {
  const stretch = (start?: number, end?: number): string => cleanLine(snippet.slice(start, end))
  const marked = highlights.map(
    ({ start, end }, index) =>
      stretch(highlights[index - 1]?.end, start) + paint('bold', paint('yellow', stretch(start, end))),
  )
  return marked.join('') + stretch(highlights.at(-1)?.end)
}
