import { randomBytes } from 'node:crypto'
import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import { newBase } from '../../history/lanes/base.ts'
import type { LaneBase } from '../../model/lane.ts'
import { oneLine } from '../../model/text.ts'
import { projectOf } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { laneNamed } from '../../system/store/lanes.ts'
import { type Launch, type LaunchNeeds, type LaunchRequest, resolveLaunch } from '../launch/resolve.ts'
import { standingAlone } from '../launch/standalone.ts'
import { type Checkout, planCheckout } from './worktree.ts'

const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,59}$/u

export interface LaneRequest extends Omit<LaunchRequest, 'project' | 'name'> {
  dir: string
  name?: string
  worktree?: string
  branch: boolean
}

export interface LanePlan {
  name: string
  project: string
  /** Where the agent starts. */
  cwd: string
  checkout: Checkout | null
  /** Null outside git, and before a first commit. */
  base: LaneBase | null
  launch: Launch
}

/** Works out and checks all that a new lane needs. It changes nothing. */
export async function planLane(needs: LaunchNeeds & { db: Database }, request: LaneRequest): Promise<LanePlan> {
  const { mode, template, tool, prompt, env } = request
  const dir = requireDirectory(request.dir)
  const project = projectOf(dir)
  const name = request.name ?? (request.worktree ? nameAfter(request.worktree) : generatedName())
  requireFreeName(needs, name)

  const resolved = resolveLaunch(needs, { project, name, mode, template, tool, prompt, env })
  const launch = await standingAlone(resolved, { ...needs.env, ...env })
  const isolated = request.branch || launch.branchPrefix !== null
  const branch = request.worktree ?? (isolated ? `${launch.branchPrefix ?? ''}${name}` : undefined)
  const isNew = request.branch || request.worktree === undefined
  const checkout = branch === undefined ? null : await planCheckout(needs, dir, branch, isNew)
  const base = await newBase(needs, dir, checkout)
  return { name, project, cwd: checkout?.path ?? dir, checkout, base, launch }
}

export function requireFreeName({ db }: { db: Database }, name: string): void {
  if (!NAME.test(name)) {
    throw new HandshakeError(
      'INVALID_REQUEST',
      `"${oneLine(name, 100)}" cannot name a lane.`,
      'Give --name up to 60 letters, digits, dots, dashes and underscores, starting with a letter or a digit.',
    )
  }
  if (laneNamed(db, name)?.endedAt === null) {
    throw new HandshakeError(
      'LANE_REFUSED',
      `There is already a lane named ${name}.`,
      `Give another --name, or end that one with \`handshake kill ${name}\`.`,
    )
  }
}

function requireDirectory(path: string): string {
  if (existsSync(path) && statSync(path).isDirectory()) return realpathSync(path)
  throw new HandshakeError('DIRECTORY_NOT_FOUND', `${path} is not a directory.`, "Give the project's directory.")
}

function nameAfter(branch: string): string {
  return basename(branch).replace(/[^\p{L}\p{M}\p{N}_.-]+/gu, '-')
}

export function generatedName(): string {
  return `lane-${randomBytes(3).toString('hex')}`
}
