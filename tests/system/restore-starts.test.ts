import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { agents } from '../../packages/daemon/src/system/agents/index.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { plantFixture } from '../support/fixtures.ts'
import { HERMES_STAND_IN, hermesDatabase } from '../support/hermes-database.ts'
import { opencodeDatabase } from '../support/opencode-database.ts'
import { OPENCODE_STAND_IN } from '../support/opencode-stand-in.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

type Box = ReturnType<typeof sandbox>

/** Each makes the agent's store, and gives a program that imports into it. */
const IMPORTERS = {
  hermes(box: Box) {
    hermesDatabase(join(box.home, '.hermes'))
    return HERMES_STAND_IN
  },
  opencode: (box: Box) => family(box, 'opencode'),
  kilo: (box: Box) => family(box, 'kilo'),
}

function family({ home }: Box, name: string) {
  opencodeDatabase({ home, name: `../${name}/${name}.db` })
  put(join(home, `.config/${name}/${name}.json`), '{ "model": "acme/large" }')
  return OPENCODE_STAND_IN.replace('opencode/opencode.db', `${name}/${name}.db`)
}

/** Installs a stand-in that ends in `end`, and gives the first argument of each of its starts so far. */
function counted(box: Box, { name, executable }, end = '') {
  const log = put(join(box.home, 'starts'), '')
  box.program('stand-in', IMPORTERS[name]?.(box))
  box.program(executable, `#!/bin/sh\necho "$1" >> '${log}'\nexec stand-in "$@"\n${end}`)
  // OpenCode 1.x reads this file and 2.x does not, so the release matters to the instructions too.
  put(join(box.project, 'CLAUDE.md'), 'Use tabs.')
  return () => readFileSync(log, 'utf8').split('\n').slice(0, -1)
}

test.for(agents)('a restore starts $name at most once', async (agent) => {
  const box = sandbox()
  if (agent.name === 'claude-code') plantFixture(box.home, 'pi', 'tools', { cwd: box.project })
  else claudeTranscript(box.home, box.project).turn('fix login', 'fixed')
  const starts = counted(box, agent, '--user-agent=opencode/1.19.5')
  // Before `setup`, Gemini CLI would continue from the brief, and its writer would not run.
  const continuing = agent.name === 'gemini' ? [] : ['--continue']
  const { mode } = await box.json(['restore', '--agent', agent.name, ...continuing])
  expect(mode).toBe(agent.writer ? 'native' : 'brief')
  expect(starts().slice(1)).toEqual([])
})

test('OpenCode behind a wrapper script is asked for its release only once', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('fix login', 'fixed')
  const starts = counted(box, { name: 'opencode', executable: 'opencode' })
  await box.json(['restore', '--agent', 'opencode', '--continue'])
  expect(starts()).toEqual(['--version', 'import'])
})
