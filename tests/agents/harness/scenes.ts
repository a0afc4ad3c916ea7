// The conversations that both the fixtures and the real-agent tests are made of.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../../support/scratch.ts'
import { subscribe } from '../drivers/claude-code.ts'
import type { Driver } from '../drivers/driver.ts'
import type { Workbench } from './workbench.ts'

/** Each output is put together by its command, so that finding it proves that the result arrived and not just the call. */
export const TOOLS = {
  prompt: 'Fix the greeting on the login page',
  /** In the agent's instructions file for this conversation only. A rule that has been deleted is not carried. */
  injected: 'House rule: indent with two spaces.',
  reasoning: 'A typo seems likely, so I will look first.',
  opening: 'Let me look around.',
  command: "printf 'first-%s\\n' output",
  results: ['first-output', 'second-output', "greeting = 'Helo'", 'missing-module'],
  editedLine: "export const greeting = 'Hello'",
  writtenLine: 'Fixed a typo in the greeting.',
  closing: 'The greeting now says Hello.',
}

export const LIMIT = { prompt: 'Rename the greeting everywhere', opening: 'Searching first.', result: 'one-match' }

/** Parallel calls, a failing command, an edit, a write, an image and an output too large to show. */
export async function workWithTools(bench: Workbench, driver: Driver): Promise<string> {
  const { shell, read, viewImage, edit, write } = driver.tools
  const file = (name: string) => join(bench.project, name)
  bench.model.script.on(
    TOOLS.prompt,
    {
      think: TOOLS.reasoning,
      say: TOOLS.opening,
      calls: [shell(TOOLS.command), shell("printf 'second-%s\\n' output"), read(file('login.js'))],
    },
    { calls: [shell("printf 'missing-%s\\n' module >&2; exit 3")] },
    { say: 'Found the typo.', calls: [edit(file('login.js'), "export const greeting = 'Helo'", TOOLS.editedLine)] },
    { calls: [write(file('CHANGES.md'), TOOLS.writtenLine)] },
    { calls: [viewImage(file('logo.png')), shell('seq 1 6500')] },
    { say: TOOLS.closing },
  )
  const instructions = put(file(driver.instructionsFile), `${TOOLS.injected}\n`)
  const nativeId = await bench.start(driver, TOOLS.prompt)
  rmSync(instructions)
  return nativeId
}

/** One tool call succeeds, and then the provider answers that the allowance is spent. */
export function hitUsageLimit(bench: Workbench, driver: Driver): Promise<string> {
  subscribe(bench.env)
  bench.model.script.on(
    LIMIT.prompt,
    { say: LIMIT.opening, calls: [driver.tools.shell("printf 'one-%s\\n' match")] },
    'usage-limit',
  )
  return bench.start(driver, LIMIT.prompt)
}
