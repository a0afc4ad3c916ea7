import { join } from 'node:path'
import { writeAtomically } from '@handshake/core/files'
import { expect, it } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { findAgent } from '../../system/agents/index.ts'
import { standaloneArguments, standaloneVariables, standingAlone, withVariables } from './standalone.ts'

it.for([
  { agent: 'codex', script: 'exit 1', own: [], added: ['--no-daemon'] },
  { agent: 'codex', script: 'exit 1', own: ['--no-daemon'], added: [] },
  { agent: 'opencode', script: 'echo opencode v2.2.5', own: ['--auto'], added: ['--standalone'] },
  { agent: 'opencode', script: 'echo 1.19.5', own: [], added: [] },
  { agent: 'opencode', script: 'exit 1', own: [], added: [] },
  { agent: 'pi', script: 'echo 2.0.0', own: [], added: [] },
])('adds $added for $agent $own, which answers with $script', async ({ agent, script, own, added }) => {
  const file = join(scratchFolder(), agent)
  writeAtomically(file, `#!/bin/sh\n${script}\n`, 0o755)
  const program = [file, ...own]
  const launch = { agent: findAgent(agent), program, command: [...program, '--', 'Go'], env: {} }
  expect((await standingAlone(launch, {})).command).toEqual([...program, ...added, '--', 'Go'])
})

it.for([
  ['codex', 'resume --last', 'resume --last --no-daemon'],
  ['codex', '-m big -- go', '-m big --no-daemon -- go'],
  ['codex', 'exec go', 'exec go'],
  ['codex', 'login', 'login'],
  ['codex', '--remote unix://', '--remote unix://'],
  ['opencode', 'run go', 'run go --standalone'],
  ['opencode', '--server http://box', '--server http://box'],
  ['opencode', 'service stop', 'service stop'],
])('a typed `%s %s` becomes `%s`', async ([agent, typed, expected]) => {
  const args = await standaloneArguments(findAgent(agent), typed.split(' '), {}, async () => '2.2.5')
  expect(args.join(' ')).toBe(expected)
})

it('keeps an agent that has no such option off its server with a variable, except in its other commands', async () => {
  const agent = findAgent('kilo')
  const lane = await standingAlone({ agent, program: ['kilo'], command: ['kilo'], env: { PORT: '1' } }, {})
  expect(lane).toMatchObject({ command: ['kilo'], env: { PORT: '1', KILO_NO_DAEMON: '1' } })
  const commandOf = (args) => withVariables(standaloneVariables(agent, args), ['kilo', ...args]).join(' ')
  expect(commandOf(['run', 'go'])).toBe('env KILO_NO_DAEMON=1 kilo run go')
  expect(commandOf(['daemon', 'status'])).toBe('kilo daemon status')
})
