import { isDeepStrictEqual } from 'node:util'
import { applyAddition, applyRemovals } from '@handshake/hooks/install/apply'
import { readLedger } from '@handshake/hooks/install/ledger'
import { changes, type Edit, planAddition, planRemoval, rivalsOf } from '@handshake/hooks/install/plan'
import { isLauncherCurrent, writeLauncher } from '@handshake/hooks/launcher/launcher'
import type { Cli } from '../cli.ts'
import { stopDaemon } from '../connect.ts'
import { confirm } from '../terminal/confirm.ts'
import { syncWithProgress } from '../terminal/progress.ts'
import { type AliasPlan, canOfferAliases, planAliases, programsToAlias } from './aliases.ts'
import { changeOf, mayProceed } from './file-changes.ts'
import { obstacleFindings } from './findings.ts'
import { applyService, needsEnabling, planService, type ServicePlan } from './login-service.ts'
import { printOutcome, printPlan, type SetupReport } from './print-setup.ts'
import { remember, remembered, toRemember, type Variables } from './remembered.ts'
import { chooseAgents, type LocalAgent, surveyAgents } from './survey.ts'

export interface SetupOptions {
  yes?: boolean
  dryRun?: boolean
  service: boolean
  aliases?: boolean
  agent?: string[]
  json?: boolean
}

interface Plan {
  agents: (LocalAgent & { edits: Edit[]; removals: Edit[] })[]
  notFound: LocalAgent[]
  aliases: AliasPlan
  /** Only when they differ from those remembered. */
  variables: Variables | undefined
  writesLauncher: boolean
  service: ServicePlan
}

export async function setUp(cli: Cli, options: SetupOptions): Promise<void> {
  const plan = await planSetup(cli, options)
  const report = reportOf(plan, options)
  if (!options.json) printPlan(cli, report)
  if (options.dryRun)
    return options.json ? cli.terminal.json(report) : cli.terminal.print('Dry run: nothing was changed.')
  if (report.changed && !(await mayProceed(cli, options, true))) return

  if (plan.writesLauncher) writeLauncher(cli.home)
  const parts = [...plan.agents, plan.aliases]
  const backups = parts.flatMap(({ edits }) => edits).flatMap((edit) => applyAddition(cli.home, edit) ?? [])
  applyRemovals(
    cli.home,
    parts.flatMap(({ removals }) => removals),
  )
  if (plan.variables) {
    remember(cli.home, plan.variables)
    await stopDaemon(cli.home)
  }
  const service = await applyService(cli, plan.service)
  const saved = await syncWithProgress(await cli.connect())

  const outcome = { ...report, service: reportOf({ ...plan, service }, options).service, backups, ...saved }
  if (options.json) cli.terminal.json(outcome)
  else printOutcome(cli, outcome, report)
}

async function planSetup(cli: Cli, options: SetupOptions): Promise<Plan> {
  const { home, env } = cli
  const local = surveyAgents(home, env)
  const chosen = chooseAgents(local, options.agent)
  const variables = toRemember(home, env, options.agent ? chosen : local)
  const ledger = readLedger(home)
  const programs = programsToAlias(cli, local, chosen)
  const agents = chosen.map((agent) => ({
    ...agent,
    edits: agent.targets.map(planAddition),
    removals: agent.retired.map((target) =>
      planRemoval(
        target,
        ledger.find(({ path }) => path === target.path),
      ),
    ),
  }))
  // A setup with nothing to do does not ask again.
  const isNews = agents.some(({ edits }) => edits.some(changes))
  const aliases = options.aliases ?? (isNews ? await offerAliases(cli, options, programs) : undefined)
  return {
    aliases: planAliases(cli, programs, aliases),
    agents,
    notFound: options.agent ? [] : local.filter(({ found }) => !found),
    variables: isDeepStrictEqual(variables, remembered(home)) ? undefined : variables,
    writesLauncher: !isLauncherCurrent(home),
    service: options.service ? await planService(cli) : { kind: 'on-demand', reason: '--no-service' },
  }
}

/** True if the user takes them. Declining leaves things as they are. */
async function offerAliases(
  { terminal, env }: Cli,
  { yes, dryRun, json }: SetupOptions,
  programs: readonly string[],
): Promise<true | undefined> {
  if (yes || dryRun || json || !terminal.interactive || programs.length === 0 || !canOfferAliases(env)) return undefined
  const question = `Add shell aliases, so that ${programs.join(', ')} can carry on in another agent at a usage limit?`
  return (await confirm(terminal, question, false)) || undefined
}

function reportOf(plan: Plan, { dryRun = false }: SetupOptions): SetupReport {
  const { agents, aliases, notFound, variables, writesLauncher, service } = plan
  return {
    dryRun,
    changed:
      [...agents, aliases].some(({ edits, removals }) => [...edits, ...removals].some(changes)) ||
      variables !== undefined ||
      writesLauncher ||
      needsEnabling(service),
    agents: agents.map(({ name, label, edits, removals, notes = [], approval }) => ({
      name,
      label,
      files: [...edits, ...removals].map(changeOf),
      notes: edits.some(changes) ? notes : [],
      steps: [
        ...edits.flatMap((edit) => obstacleFindings(label, edit)).map(({ problem, remedy }) => `${problem} ${remedy}`),
        ...(approval && edits.some(changesHooks)
          ? [`${approval.step} Its sessions are saved from its files meanwhile.`]
          : []),
      ],
    })),
    aliases: {
      files: [
        ...aliases.edits.map(changeOf),
        ...aliases.removals.map((edit) => ({ ...changeOf(edit), what: 'take out the aliases' })),
      ],
      notes: aliases.edits.flatMap(rivalsOf).map((names) => `Your own alias or function stays for ${names}.`),
    },
    notFound: notFound.map(({ name }) => name),
    remembers: Object.keys(variables ?? {}),
    writesLauncher,
    service:
      service.kind === 'login'
        ? { kind: service.service.name, file: changeOf(service.edit), enables: needsEnabling(service) }
        : { kind: service.kind, reason: service.reason },
  }
}

function changesHooks(edit: Edit): boolean {
  return changes(edit) && edit.additions.some(({ kind }) => kind === 'command-hooks' || kind === 'yaml-hooks')
}
