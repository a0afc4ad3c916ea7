import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type Environment, folderFrom, userHome } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { glance } from '@handshake/core/user-file'
import { agents } from '@handshake/daemon/system/agents/index'
import type { ShellAliases } from '@handshake/hooks/install/addition'
import { readLedger } from '@handshake/hooks/install/ledger'
import { type Edit, planAddition, planRemoval, type Target } from '@handshake/hooks/install/plan'
import { aliasOf, hasAliases } from '@handshake/hooks/install/shell-aliases'
import type { Cli } from '../cli.ts'
import type { LocalAgent } from './survey.ts'

const OWNER = 'shell'

type StartupFile = Pick<ShellAliases, 'path' | 'syntax'>

function startupFiles(env: Environment): Map<string, StartupFile> {
  // A terminal on macOS starts a login shell, which does not read .bashrc.
  const profile = join(userHome(env), '.bash_profile')
  const bash = process.platform === 'darwin' && existsSync(profile) ? profile : join(userHome(env), '.bashrc')
  return new Map([
    ['bash', { path: bash, syntax: 'sh' }],
    ['zsh', { path: join(folderFrom(env, 'ZDOTDIR'), '.zshrc'), syntax: 'sh' }],
    ['fish', { path: join(folderFrom(env, 'XDG_CONFIG_HOME', '.config'), 'fish', 'config.fish'), syntax: 'fish' }],
  ])
}

function ownFile(env: Environment): StartupFile | undefined {
  return startupFiles(env).get(basename(env.SHELL ?? ''))
}

function targetOf(file: StartupFile, programs: string[]): Target {
  return { owner: OWNER, path: file.path, additions: [{ kind: 'shell-aliases', ...file, programs }] }
}

/** The startup files, of any shell, that have the aliases. */
export function aliasTargets(env: Environment, programs = agents.map(({ executable }) => executable)): Target[] {
  return [...startupFiles(env).values()]
    .filter(({ path }) => hasAliases(glance(path)))
    .map((file) => targetOf(file, programs))
}

export function canOfferAliases(env: Environment): boolean {
  const file = ownFile(env)
  return file !== undefined && !hasAliases(glance(file.path))
}

/** The programs of the agents that are set up, now or earlier. */
export function programsToAlias({ home }: Cli, local: LocalAgent[], chosen: LocalAgent[]): string[] {
  const ledger = readLedger(home)
  return local
    .filter((agent) => chosen.includes(agent) || ledger.some(({ owner }) => owner === agent.name))
    .flatMap(({ executable }) => (executable ? basename(executable) : []))
}

export interface AliasPlan {
  edits: Edit[]
  removals: Edit[]
}

/** Unless `wanted` says, aliases that are there are kept up to date, and no others are added. */
export function planAliases({ home, env }: Cli, programs: string[], wanted: boolean | undefined): AliasPlan {
  if (wanted === false) {
    const entryOf = (target: Target) => readLedger(home).find(({ path }) => path === target.path)
    return { edits: [], removals: aliasTargets(env).map((target) => planRemoval(target, entryOf(target))) }
  }
  const file = ownFile(env)
  if (wanted && !file) {
    throw new HandshakeError(
      'INVALID_REQUEST',
      `Aliases can be added for bash, zsh and fish, but SHELL is ${env.SHELL || 'not set'}.`,
      `Leave out --aliases, and give your shell the like of: ${aliasOf('claude')}`,
    )
  }
  const added = wanted && file && canOfferAliases(env) ? [targetOf(file, programs)] : []
  const targets = programs.length > 0 ? [...aliasTargets(env, programs), ...added] : []
  return { edits: targets.map(planAddition), removals: [] }
}
