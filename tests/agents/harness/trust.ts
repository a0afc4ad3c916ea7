import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { eventually } from '../../support/sandbox.ts'
import { codex } from '../drivers/codex.ts'
import { openTerminal } from './terminal.ts'
import type { Workbench } from './workbench.ts'

/** Approves the hooks on Codex's screen, as a user does after setup. */
export async function trustCodexHooks(bench: Workbench): Promise<void> {
  const terminal = openTerminal(bench, [codex.executable, ...codex.screen.flags])
  await terminal.shows('Hooks need review')
  await terminal.pressUntil(/› \d\. Trust all and continue/, 'Down')
  await terminal.press('Enter')
  await terminal.shows(codex.screen.ready)
  await eventually(() => expect(readFileSync(join(bench.home, '.codex/config.toml'), 'utf8')).toContain('trusted_hash'))
  await terminal.close()
}
