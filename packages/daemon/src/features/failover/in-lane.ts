import { selfCommand } from '@handshake/core/build'
import type { LanePlan } from '../lanes/plan.ts'
import { planRun, type RunNeeds, type RunRequest } from './plan.ts'

/** A lane's command under `handshake run`, with what would stall it. Nobody is there to be asked. */
export async function underRun(
  needs: RunNeeds,
  { launch, project }: LanePlan,
  { next, env }: Required<Pick<RunRequest, 'next' | 'env'>>,
): Promise<{ command: string[]; warnings: string[] }> {
  const [agent = '', ...args] = launch.command
  const { warnings } = await planRun(needs, { agent, args, next, yes: true, cwd: project, env })
  return { command: [...selfCommand(), 'run', agent, '--yes', '--then', next.join(','), '--', ...args], warnings }
}
