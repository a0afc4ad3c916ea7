import { type Environment, userHome } from '@handshake/core/environment'
import { changes, type Edit, summaryOf } from '@handshake/hooks/install/plan'
import type { Cli } from '../cli.ts'
import { cleanLine } from '../terminal/clean.ts'
import { confirm } from '../terminal/confirm.ts'

export interface FileChange {
  path: string
  action: 'create' | 'edit' | 'write' | 'delete' | 'none'
  what: string
}

export function changeOf(edit: Edit): FileChange {
  return { path: edit.path, action: actionOf(edit), what: summaryOf(edit) }
}

function actionOf(edit: Edit): FileChange['action'] {
  if (!changes(edit)) return 'none'
  if (edit.before === undefined) return 'create'
  return edit.after === undefined ? 'delete' : 'edit'
}

export function renderChange({ env, terminal: { paint } }: Cli, { action, path, what }: FileChange): string {
  const verb =
    action === 'none' ? paint('dim', 'keep  ') : paint(action === 'delete' ? 'red' : 'green', action.padEnd(6))
  return `  ${verb} ${shortPath(path, env)} ${paint('dim', `(${what})`)}`
}

export function shortPath(path: string, env: Environment): string {
  const home = `${userHome(env)}/`
  return cleanLine(path.startsWith(home) ? `~/${path.slice(home.length)}` : path)
}

/** With --json, stdout has no room for a question. */
export async function mayProceed(
  { terminal }: Cli,
  { yes, json }: { yes?: boolean; json?: boolean },
  byDefault: boolean,
): Promise<boolean> {
  const agreed = await confirm(json ? { ...terminal, interactive: false } : terminal, 'Go ahead?', yes, byDefault)
  if (!agreed) terminal.print('Nothing was changed.')
  return agreed
}
