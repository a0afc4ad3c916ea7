import type { Api } from '@handshake/daemon/api/operations/index'
import type { Cli } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { count } from '../terminal/words.ts'
import { type FileChange, renderChange, shortPath } from './file-changes.ts'

export interface SetupReport {
  dryRun: boolean
  changed: boolean
  /** `steps` are what the user has to do before the agent runs the hooks. */
  agents: { name: string; label: string; files: FileChange[]; notes: string[]; steps: string[] }[]
  aliases: { files: FileChange[]; notes: string[] }
  notFound: string[]
  /** The variables that are kept for the daemon, when that is a change. */
  remembers: string[]
  writesLauncher: boolean
  service: { kind: string; file: FileChange; enables: boolean } | { kind: 'on-demand'; reason: string }
}

export type SetupOutcome = SetupReport & Api['sync']['output'] & { backups: string[] }

export function printPlan(cli: Cli, plan: SetupReport): void {
  const { agents, aliases, remembers, writesLauncher, service } = plan
  const { print, paint } = cli.terminal
  const shell = aliases.files.length > 0 ? [{ label: 'Shell', ...aliases }] : []
  for (const { label, files, notes } of [...agents, ...shell]) {
    print(paint('bold', label))
    for (const file of files) print(renderChange(cli, file))
    for (const note of notes) print(`  ${paint('yellow', 'note  ')} ${note}`)
  }
  print(paint('bold', 'Daemon'))
  if (remembers.length > 0) {
    print(renderChange(cli, { action: 'write', path: cli.home.environment, what: remembers.join(', ') }))
  }
  if (writesLauncher)
    print(renderChange(cli, { action: 'write', path: cli.home.launcher, what: 'starts this Handshake' }))
  if ('reason' in service)
    print(`  ${paint('dim', 'start ')} on demand ${paint('dim', `(${cleanLine(service.reason)})`)}`)
  else print(`${renderChange(cli, service.file)}\n  ${paint(service.enables ? 'green' : 'dim', 'start ')} at login`)
  if (agents.length === 0) print('\nNo agent was found. Run setup again after installing one.')
  print()
}

export function printOutcome({ terminal, home, env }: Cli, outcome: SetupOutcome, plan: SetupReport): void {
  const { print, paint } = terminal
  const { changed, sessions, failures, backups, service, agents } = outcome
  const warn = (text: string): void => print(`${paint('yellow', '!')} ${cleanLine(text)}`)

  print(
    `${paint('green', '✓')} ${changed ? 'Set up' : 'Nothing to change'}. ${count(sessions, 'session')} saved so far.`,
  )
  if (backups.length > 0) print(`  Your earlier settings are in ${shortPath(home.backups, env)}.`)
  if ('reason' in service && service.kind !== plan.service.kind) {
    warn(`The daemon will start on demand instead, since ${service.reason}`)
  }
  if (failures.length > 0) warn(`${count(failures.length, 'source')} could not be saved: see \`handshake doctor\`.`)
  for (const { label, steps } of agents) for (const step of steps) warn(`${label}: ${step}`)
  if (outcome.aliases.files.some(({ action }) => action !== 'none'))
    print('  Open a new shell for the change to its aliases.')
  if (agents.length > 0) print('\nWork as usual, then try `handshake list`.')
}
