import { HandshakeError } from '@handshake/core/errors'
import { applyRemovals } from '@handshake/hooks/install/apply'
import { readLedger } from '@handshake/hooks/install/ledger'
import { changes, type Edit, planRemoval } from '@handshake/hooks/install/plan'
import { availableService, control, disable } from '@handshake/hooks/service/service'
import type { Cli } from '../cli.ts'
import { stopDaemon } from '../connect.ts'
import { cleanLine } from '../terminal/clean.ts'
import { aliasTargets } from './aliases.ts'
import { changeOf, mayProceed, renderChange, shortPath } from './file-changes.ts'
import { SERVICE, servicesFor, targetOf } from './login-service.ts'
import { purge } from './purge.ts'
import { remembered } from './remembered.ts'
import { surveyAgents } from './survey.ts'

export interface UninstallOptions {
  yes?: boolean
  purge?: boolean
  json?: boolean
}

export async function takeOut(cli: Cli, options: UninstallOptions): Promise<void> {
  const { home, env, terminal } = cli
  const { edits, warnings } = planUninstall(cli)
  const files = edits.filter(changes).map(changeOf)
  const place = shortPath(home.root, env)

  if (!options.json) {
    for (const file of files) terminal.print(renderChange(cli, { ...file, what: `take out the ${file.what}` }))
    if (options.purge)
      terminal.print(
        renderChange(cli, { action: 'delete', path: home.root, what: 'every saved session, and any sync key' }),
      )
  }
  if ((files.length > 0 || options.purge) && !(await mayProceed(cli, options, !options.purge))) return

  warnings.push(...(await removeWithService(cli, edits)))
  await stopDaemon(home)
  const kept = options.purge ? purge(home) : []

  if (options.json) return terminal.json({ files, purged: options.purge === true, kept, warnings })
  for (const warning of warnings) terminal.print(`${terminal.paint('yellow', '!')} ${cleanLine(warning)}`)
  const result = files.length > 0 ? 'Uninstalled.' : 'No agent has anything of Handshake in it.'
  const data = options.purge
    ? 'The saved sessions are deleted.'
    : `Saved sessions stay in ${place}; --purge deletes them.`
  terminal.print(`${terminal.paint('green', '✓')} ${result} ${data}`)
  if (kept.length > 0) terminal.print(`  ${place} stays, for what is not Handshake's: ${cleanLine(kept.join(', '))}`)
}

/** Covers the files in the ledger, wherever they are, and those that setup would edit now, in case the ledger is lost. */
function planUninstall({ home, env: own }: Cli): { edits: Edit[]; warnings: string[] } {
  const env = { ...remembered(home), ...own }
  const ledger = readLedger(home)
  const edits = ledger.map((entry) => planRemoval(entry, entry))
  const warnings: string[] = []

  const usual = [
    ...surveyAgents(home, env).flatMap(({ targets, retired }) => [...targets, ...retired]),
    ...servicesFor(home, env).map(targetOf),
    ...aliasTargets(env),
  ]
  for (const target of usual.filter(({ path }) => !ledger.some((entry) => entry.path === path))) {
    try {
      edits.push(planRemoval(target, undefined))
    } catch (error) {
      if (!(error instanceof HandshakeError)) throw error
      warnings.push(`${error.message} It was left as it is.`)
    }
  }
  return { edits, warnings }
}

/** Makes the edits, with the service stopped before its file goes. Gives what the service manager refused. */
async function removeWithService({ home, env }: Cli, edits: Edit[]): Promise<string[]> {
  const hasService = edits.some((edit) => edit.owner === SERVICE && changes(edit))
  const service = hasService ? await availableService(servicesFor(home, env), env) : undefined
  const refusals = [service && (await disable(service, env))]
  applyRemovals(home, edits)
  refusals.push(service && (await control(service, service.forget, env)))
  return refusals.filter((reason) => reason !== undefined)
}
