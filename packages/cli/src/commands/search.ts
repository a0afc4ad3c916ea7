import { type ProjectNamer, projectNamer } from '@handshake/core/project-names'
import type { Hit } from '@handshake/daemon/history/search/search'
import { head } from '@handshake/daemon/model/text'
import { Option } from 'commander'
import { PROJECT_HELP, pastTime, projectArgument, wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { noteImport, withProgress } from '../terminal/progress.ts'
import type { Paint } from '../terminal/terminal.ts'
import { age } from '../terminal/words.ts'

/** The query travels in a URL, and only its first words count. */
const QUERY_LENGTH = 1000
/** So that one long conversation does not fill the screen. */
const SHOWN_PER_THREAD = 3

export const search: Register = (program, { connect, cwd, env, terminal }) => {
  program
    .command('search')
    .description('find a conversation by its words, commands, title or notes')
    .argument('<query...>', 'words, or their beginnings; put -- before one that starts with a dash')
    .option('-a, --agent <agent>', "only this agent's sessions")
    .option('--here', "only this project's")
    .addOption(new Option('--project <project>', PROJECT_HELP).conflicts('here'))
    .option('--since <time>', 'only what was said since a span (2d) or a date', pastTime)
    .option('-s, --session <session>', 'only this session, with those that it was restored from')
    .option('--all', 'include rewound turns')
    .option('--no-redact', 'show secrets as they were written')
    .option('-n, --limit <count>', 'at most this many (default: 20)', wholeNumber)
    .option('--json', 'print JSON')
    .action(async (words, { here, project, json, ...filters }) => {
      const client = await connect()
      const query = head(words.join(' '), QUERY_LENGTH)
      const answer = client.get('search', {
        ...filters,
        query,
        project: here ? cwd : project && projectArgument(project, { env }),
        perThread: json || filters.session ? undefined : SHOWN_PER_THREAD,
      })
      const hits = await withProgress(client, 'reindex', answer)
      const importing = client.importing()

      if (json) terminal.json(hits)
      else terminal.print(formatHits(terminal.paint, hits) || 'Nothing matches.')
      if (importing) noteImport(terminal, importing)
    })
}

function formatHits(paint: Paint, hits: Hit[]): string {
  const nameOf = projectNamer(hits.map(({ project }) => project))
  const blocks = new Map<string | null, string>()
  for (const hit of hits) {
    const group = hit.thread ?? hit.project
    const line = `  ${paint('dim', origin(hit))}  ${highlighted(paint, hit)}`
    blocks.set(group, `${blocks.get(group) ?? heading(paint, hit, nameOf)}\n${line}`)
  }
  const caveat = hits[0]?.partial ? ['Nothing holds every word. The best partial matches:'] : []
  return [...caveat, ...blocks.values()].join('\n\n')
}

function heading(paint: Paint, { newestSessionId: id, title, project, missing }: Hit, nameOf: ProjectNamer): string {
  const name = id ? `${paint('cyan', id)}  ${cleanLine(title ?? '(untitled)')}` : 'Project notes'
  const facts = [nameOf(project), missing.length > 0 && `without ${missing.join(', ')}`].filter(Boolean)
  return `${name}  ${paint('dim', cleanLine(facts.join(' · ')))}`
}

function origin({ kind, agent, sessionId, newestSessionId, role, by, source, createdAt, live }: Hit): string {
  const speaker = sessionId === newestSessionId ? agent : `${agent} ${sessionId}`
  const place =
    kind === 'message'
      ? [speaker, by === 'copied' ? `${role} (copied from an earlier session)` : (by ?? role)]
      : [source ?? kind]
  const state = !live && (kind === 'message' ? 'rewound' : 'no longer current')
  return cleanLine([...place, createdAt && age(createdAt), state].filter(Boolean).join(' · '))
}

function highlighted(paint: Paint, { snippet, highlights }: Hit): string {
  const stretch = (start?: number, end?: number): string => cleanLine(snippet.slice(start, end))
  const marked = highlights.map(
    ({ start, end }, index) =>
      stretch(highlights[index - 1]?.end, start) + paint('bold', paint('yellow', stretch(start, end))),
  )
  return marked.join('') + stretch(highlights.at(-1)?.end)
}
