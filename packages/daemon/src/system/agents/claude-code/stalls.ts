import { dirname, join } from 'node:path'
import { folderFrom } from '@handshake/core/environment'
import { z } from 'zod'
import { projectOf, worktreeRoot } from '../../git/project.ts'
import type { Start } from '../runner.ts'
import { settingsIn } from '../settings-file.ts'

const State = z.object({
  hasCompletedOnboarding: z.boolean().optional(),
  bypassPermissionsModeAccepted: z.boolean().optional(),
  projects: z.record(z.string(), z.object({ hasTrustDialogAccepted: z.boolean().optional() }).catch({})).default({}),
})

const Settings = z.object({
  skipDangerousModePermissionPrompt: z.boolean().optional(),
  permissions: z.object({ defaultMode: z.string().optional() }).default({}),
})

/** `mode` is the permission mode that the command line asks for. */
export function stalls({ cwd, env, headless }: Start, mode: string | undefined): string[] {
  if (headless) return []
  const state = settingsIn(join(folderFrom(env, 'CLAUDE_CONFIG_DIR'), '.claude.json'), State)
  if (!state.hasCompletedOnboarding)
    return ['Claude Code would wait at its first-run questions: start `claude` here once, and answer them.']

  const settings = settingsIn(join(folderFrom(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'), Settings)
  const isTrusted = [projectOf(cwd), ...upToRoot(cwd)].some((each) => state.projects[each]?.hasTrustDialogAccepted)
  const warnsOfBypass =
    (mode ?? settings.permissions.defaultMode) === 'bypassPermissions' &&
    !(settings.skipDangerousModePermissionPrompt || state.bypassPermissionsModeAccepted)
  return [
    ...(isTrusted ? [] : ['Claude Code would ask whether to trust this folder: start `claude` here once, and answer.']),
    ...(warnsOfBypass
      ? ['Claude Code would ask you to confirm bypassing its permissions: start it that way once, and answer.']
      : []),
  ]
}

/** Trust in a folder covers those inside it, but does not reach into a repository. */
function upToRoot(folder: string, root = worktreeRoot(folder)): string[] {
  return folder === root || dirname(folder) === folder ? [folder] : [folder, ...upToRoot(dirname(folder), root)]
}
