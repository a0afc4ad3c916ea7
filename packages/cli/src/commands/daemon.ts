import { readFileSync } from 'node:fs'
import { unlessMissing } from '@handshake/core/errors'
import { wholeNumber } from '../arguments.ts'
import type { Register } from '../cli.ts'
import { ensureDaemon, stopDaemon } from '../connect.ts'
import { type DaemonState, daemonState, NotAnswering } from '../daemon-state.ts'
import { clean } from '../terminal/clean.ts'

export const daemon: Register = (program, { env, home, terminal }) => {
  function report(found: DaemonState, { json }: { json?: boolean }, whenStopped = 'The daemon is not running.'): void {
    const { state } = found
    const { url = null, version = null } = (state !== 'stopped' && found.record) || {}
    const pid = state === 'stopped' ? null : (state === 'answering' ? found.record : found.process).pid
    if (json)
      terminal.json({ running: state !== 'stopped', answering: state === 'answering', state, pid, url, version })
    else if (state === 'stopped') terminal.print(whenStopped)
    else if (state === 'answering') terminal.print(`The daemon is running at ${url} (pid ${pid}, version ${version}).`)
    else {
      const { message, remedy } = new NotAnswering(found)
      terminal.print(`${message}\n${remedy}`)
    }
  }

  const group = program.command('daemon').description('start, stop or inspect the background daemon')
  const subcommand = (name: string, description: string) =>
    group.command(name).description(description).option('--json', 'print JSON')

  subcommand('start', 'start it, as any other command would').action(async (options) => {
    report({ state: 'answering', record: await ensureDaemon(home, env, terminal.note) }, options)
  })
  subcommand('stop', 'stop it, until the next command or hook').action(async (options) => {
    report({ state: 'stopped' }, options, (await stopDaemon(home)) ? 'The daemon has stopped.' : undefined)
  })
  subcommand('status', 'say whether it is running, without starting it').action(async (options) => {
    report(await daemonState(home), options)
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
