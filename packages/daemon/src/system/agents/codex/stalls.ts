import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { projectOf, worktreeRoot } from '../../git/project.ts'
import type { Start } from '../runner.ts'
import { settingsIn } from '../settings-file.ts'
import { codexHome } from './rollout-files.ts'

const HookState = z.object({ trusted_hash: z.string().optional(), enabled: z.boolean().optional() })
const Config = z.object({
  model_provider: z.string().default('openai'),
  projects: z.record(z.string(), z.object({ trust_level: z.string().optional() })).catch({}),
  hooks: z.object({ state: z.record(z.string(), HookState) }).catch({ state: {} }),
})
type Config = z.infer<typeof Config>

const Hooks = z.object({ hooks: z.record(z.string(), z.array(z.object({ hooks: z.array(z.unknown()) }))).default({}) })

/** `has` says whether the command line has one of some options. */
export function stalls({ cwd, env, headless }: Start, has: (names: string) => boolean): string[] {
  const root = worktreeRoot(cwd)
  if (headless) {
    return root || has('--skip-git-repo-check --dangerously-bypass-approvals-and-sandbox --yolo')
      ? []
      : [
          '`codex exec` would refuse to work outside a git repository: run `git init`, or give it --skip-git-repo-check.',
        ]
  }

  const home = codexHome(env)
  const config = settingsIn(join(home, 'config.toml'), Config)
  // Its sign-in is not ours to look at.
  const isUnused = config.model_provider === 'openai' && !existsSync(join(home, 'sessions'))
  const trust = root && [cwd, root, projectOf(cwd)].map((each) => config.projects[each]?.trust_level).find(Boolean)
  return [
    ...(isUnused ? ['Codex has no sessions yet, and may ask you to sign in: start `codex` here once.'] : []),
    ...(root && trust !== 'trusted'
      ? ['Codex would ask whether to trust this folder: start `codex` here once, and answer.']
      : []),
    ...(!has('--dangerously-bypass-hook-trust') && hasUnreviewedHooks(join(home, 'hooks.json'), config)
      ? ['Codex would ask you to review its hooks: start `codex` once, and answer.']
      : []),
  ]
}

/** Anyone's hook stops the screen. One edited since its review does too, but only Codex can tell, which `doctor` asks. */
function hasUnreviewedHooks(path: string, { hooks: { state } }: Config): boolean {
  return Object.entries(settingsIn(path, Hooks).hooks).some(([event, groups]) => {
    const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase()
    const states = groups.flatMap(({ hooks }, group) => hooks.map((_, at) => state[`${path}:${name}:${group}:${at}`]))
    return states.some((each) => !each?.trusted_hash && each?.enabled !== false)
  })
}
