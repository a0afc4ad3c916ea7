import { codex } from '../drivers/codex.ts'
import { openTerminal } from './terminal.ts'
import type { Workbench } from './workbench.ts'

/** Approves the hooks on Codex's screen, as a user does after setup. */
export async function trustCodexHooks(bench: Workbench): Promise<void> {
  const terminal = openTerminal(bench, [codex.executable, ...codex.screen.flags])
  await terminal.shows('Hooks need review')
  await terminal.press('Down')
  await terminal.shows(/› \d\. Trust all and continue/)
  await terminal.press('Enter')
  await terminal.shows(codex.screen.ready)
}
