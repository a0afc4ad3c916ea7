import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { claudeCode } from '../drivers/claude-code.ts'
import { codex } from '../drivers/codex.ts'
import { openStand } from '../harness/stand.ts'
import { HOUR } from '../model/dialect.ts'
import type { Step } from '../model/script.ts'

const TAPE = fileURLToPath(new URL('failover.tape', import.meta.url))
const FILM = fileURLToPath(new URL('../../../docs/images/failover.gif', import.meta.url))
/** The scripted model would answer faster than anyone reads. */
const THINKING_TIME = 1500
const TEST = `import assert from 'node:assert'
import { greeting } from './login.js'
assert.equal(greeting, 'Hello')`

const stand = await openStand()
try {
  const login = join(stand.project, 'login.js')
  const steps: Step[] = [
    { say: 'I will look at the login page.', calls: [claudeCode.tools.read(login)] },
    { say: 'Found it. The test comes next.', calls: [claudeCode.tools.edit(login, 'Helo', 'Hello')] },
    { limitFor: 3 * HOUR },
    {
      say: 'The typo is fixed already, so only the test is left.',
      calls: [codex.tools.write('login.test.js', TEST.replaceAll('\n', '\n+'))],
    },
    { calls: [codex.tools.shell('node --test')] },
    { say: 'The greeting says Hello, and the new test passes.' },
  ]
  stand.model.script.on('Fix the typo', ...steps.map((step) => () => delay(THINKING_TIME, step)))
  // Chromium's own sandbox cannot start inside the seal.
  stand.env.VHS_NO_SANDBOX = 'true'
  // Codex prints the path of a home that lies in the temporary folder.
  stand.env.TMPDIR = mkdtempSync(join(stand.home, 'tmp-'))
  await stand.call('vhs', '--output', FILM, TAPE)
} finally {
  await stand.close()
}
