import type { Api } from '@handshake/daemon/api/operations/index'
import type { Urgency } from '@handshake/daemon/model/urgency'
import type { Register } from '../cli.ts'
import { overlapLine, unmergedLine } from '../terminal/lane-work.ts'
import { projectColumn } from '../terminal/project-column.ts'
import { type Column, printTable } from '../terminal/table.ts'
import type { Style } from '../terminal/terminal.ts'
import { pathLabel, resetRemark } from '../terminal/words.ts'

const styles: Record<Urgency, Style | undefined> = {
  error: 'red',
  blocked: 'red',
  waiting: 'yellow',
  review: 'magenta',
  running: 'green',
  stale: 'dim',
  idle: undefined,
  stopped: 'dim',
}

const columnsFor = (work: Api['status']['output']): Column<Api['status']['output'][number]>[] => [
  { heading: 'ID', text: ({ id }) => id, style: () => 'cyan', dropped: 3 },
  { heading: 'STATUS', text: ({ label }) => label, style: ({ urgency }) => styles[urgency] },
  { heading: 'NAME', text: ({ name }) => name ?? '(untitled)', shrinksTo: 14 },
  {
    heading: 'AGENT',
    text: ({ tool, path, id }) => (path.length > 1 && path.at(-1)?.id === id ? pathLabel(path) : tool),
    dropped: 2,
  },
  { ...projectColumn(work, ({ project }) => project), shrinksTo: 8, dropped: 1 },
  { heading: 'NEXT', text: ({ nextAction }) => nextAction },
]

export const status: Register = (program, { connectBriefly, env, terminal }) => {
  program
    .command('status')
    .description('list live work, with what needs you first')
    .option('--json', 'print JSON')
    .action(async ({ json }) => {
      const work = await (await connectBriefly()).get('status', { path: env.PATH, fresh: true })
      if (json) terminal.json(work)
      else if (work.length === 0) terminal.print('No agent is at work. `handshake list` shows earlier sessions.')
      else {
        await printTable(terminal, columnsFor(work), work)
        for (const line of [...resetLines(work), ...unmergedLines(work)]) terminal.print(line)
        for (const line of overlapLines(work)) terminal.print(terminal.paint('yellow', `Warning: ${line}`))
      }
    })
}

/** For each agent, the reset that its latest hit named. A column would crowd out the command in NEXT. */
function resetLines(work: Api['status']['output']): string[] {
  const oldestFirst = work.toSorted((a, b) => b.secondsInStatus - a.secondsInStatus)
  const resets = new Map(oldestFirst.flatMap(({ agent, resetsAt }) => (resetsAt ? [[agent, resetsAt]] : [])))
  return [...resets].map(([agent, time]) => `The usage limit of ${agent} ${resetRemark(time)}.`)
}

function unmergedLines(work: Api['status']['output']): string[] {
  return work.flatMap(({ lane, urgency, unmerged }) =>
    lane && unmerged && urgency === 'stopped' ? unmergedLine(lane, unmerged) : [],
  )
}

/** Each pair of lanes once. */
function overlapLines(work: Api['status']['output']): string[] {
  return work.flatMap(({ lane, overlaps }, at) =>
    overlaps
      .filter(
        (overlap) =>
          !work
            .slice(0, at)
            .some((row) => row.lane === overlap.lane && row.overlaps.some((each) => each.lane === lane)),
      )
      .map((overlap) => overlapLine(lane ?? '', overlap)),
  )
}
