import { sizeWords } from '@handshake/core/size'
import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from '../cli.ts'
import { shortPath } from '../setup/file-changes.ts'
import { cleanLine } from './clean.ts'
import { type Column, printTable } from './table.ts'
import { count } from './words.ts'

type Report = Api['storage']['output'] & Partial<Api['prune-storage']['output']>
type Project = Report['projects'][number]

const PROJECTS_SHOWN = 15
const FILES_SHOWN = 3

export const RAISE_THE_BOUND = 'Raise `snapshots.max_total_gb` in config.toml, or `handshake forget` old sessions.'

export function beyondTheBound(maxBytes: number): string {
  return `Manual checkpoints, recent rewinds and the newest snapshot alone take more than the bound of ${sizeWords(maxBytes)}, so no other snapshot is kept.`
}

export async function printStorage({ terminal, env }: Cli, report: Report): Promise<void> {
  const { home, total, kinds, projects, otherFiles, snapshots, pruned } = report
  if (pruned) {
    const removed = pruned.aged + pruned.evicted
    const what =
      removed > 0
        ? `Removed the snapshots of ${count(removed, 'checkpoint')}: ${pruned.aged} for their age, ${pruned.evicted} for the bound.`
        : 'No snapshot was due to go.'
    terminal.print(`${what} Gave ${sizeWords(pruned.freedBytes)} back to the disk.\n`)
  }
  terminal.print(`${terminal.paint('bold', sizeWords(total))} in ${cleanLine(shortPath(home, env))}\n`)

  const largest = otherFiles.slice(0, FILES_SHOWN).map(({ name, bytes }) => `${name} ${sizeWords(bytes)}`)
  const rows: [kind: string, bytes: number, remark?: string][] = [
    ['Conversations', kinds.conversations],
    ['Raw records', kinds.rawRecords],
    ['Search index', kinds.searchIndex],
    ['Snapshots', kinds.snapshots, `of at most ${sizeWords(snapshots.maxBytes)}`],
    ['Bundles', kinds.bundles],
    ['Side files', kinds.sideFiles],
    ['Free pages', kinds.freePages],
    ['Write-ahead log', kinds.writeAheadLog],
    ['Other files', kinds.otherFiles, largest.join(', ')],
  ]
  const kindColumns: Column<(typeof rows)[number]>[] = [
    { heading: 'KIND', text: ([kind]) => kind },
    { heading: 'SIZE', text: ([, bytes]) => sizeWords(bytes), alignsRight: true },
    { heading: '', text: ([, , remark]) => remark ?? '', style: () => 'dim', shrinksTo: 20, dropped: 1 },
  ]
  await printTable(terminal, kindColumns, rows)

  if (projects.length > 0) {
    const size = (heading: string, kind: Exclude<keyof Project, 'project'>, dropped?: number): Column<Project>[] =>
      projects.some((each) => each[kind] > 0)
        ? [{ heading, text: (each) => sizeWords(each[kind]), alignsRight: true, dropped }]
        : []
    const columns: Column<Project>[] = [
      { heading: 'PROJECT', text: ({ project }) => (project ? shortPath(project, env) : '(none)'), shrinksTo: 24 },
      ...size('TOTAL', 'total'),
      ...size('SNAPSHOTS', 'snapshots'),
      ...size('CONVERSATIONS', 'conversations', 5),
      ...size('RAW', 'rawRecords', 4),
      ...size('INDEX', 'searchIndex', 3),
      ...size('BUNDLES', 'bundles', 2),
      ...size('SIDE FILES', 'sideFiles', 1),
    ]
    terminal.print()
    await printTable(terminal, columns, projects.slice(0, PROJECTS_SHOWN))
  }
  if (projects.length > PROJECTS_SHOWN)
    terminal.note(terminal.paint('dim', `${count(projects.length - PROJECTS_SHOWN, 'more project')}: give --json.`))
  if (snapshots.protectedExceeds)
    terminal.print(`\n${terminal.paint('yellow', beyondTheBound(snapshots.maxBytes))}\n→ ${RAISE_THE_BOUND}`)
}
