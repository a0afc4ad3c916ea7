import { readFileSync } from 'node:fs'
import type { DaemonRecord } from '@handshake/core/daemon-process'
import { unlessMissing } from '@handshake/core/errors'
import { wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { ensureDaemon, runningDaemon, stopDaemon } from '../connect.ts'
import { clean } from '../terminal/clean.ts'

export const daemon: Register = (program, { env, home, terminal }) => {
  function report(
    record: DaemonRecord | undefined,
    { json }: { json?: boolean },
    whenStopped = 'The daemon is not running.',
  ): void {
    const { pid = null, url = null, version = null } = record ?? {}
    if (json) terminal.json({ running: record !== undefined, pid, url, version })
    else terminal.print(record ? `The daemon is running at ${url} (pid ${pid}, version ${version}).` : whenStopped)
  }

  const group = program.command('daemon').description('start, stop or inspect the background daemon')
  const subcommand = (name: string, description: string) =>
    group.command(name).description(description).option('--json', 'print JSON')

  subcommand('start', 'start it, as any other command would').action(async (options) => {
    report(await ensureDaemon(home, env), options)
  })
  subcommand('stop', 'stop it, until the next command or hook').action(async (options) => {
    report(undefined, options, (await stopDaemon(home)) ? 'The daemon has stopped.' : undefined)
  })
  subcommand('status', 'say whether it is running, without starting it').action(async (options) => {
    report(await runningDaemon(home), options)
  })
  subcommand('logs', 'print the end of its log')
    .option('-n, --limit <count>', 'how many lines', wholeNumber, 50)
    .action(({ limit, json }) => {
      const log = unlessMissing(() => readFileSync(home.log, 'utf8')) ?? ''
      const lines = log
        .split('\n')
        .filter((line) => line.endsWith('}'))
        .slice(-limit)
      if (json) terminal.json(lines.map((line) => JSON.parse(line)))
      else terminal.print(clean(lines.join('\n')) || 'The log is empty.')
    })
}
