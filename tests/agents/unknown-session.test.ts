import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { shellCommand } from '../../packages/core/src/shell.ts'
import { plantFixture } from '../support/fixtures.ts'
import { HANDSHAKE, runProgram } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { deskForTest } from './harness/desk.ts'
import { sealedAgents } from './harness/seal.ts'

test.for([
  { target: claudeCode, variable: 'CLAUDE_CONFIG_DIR' },
  { target: codex, variable: 'CODEX_HOME' },
])(
  'a $target.name that has moved its store is asked, with no model call, and says no',
  async ({ target, variable }) => {
    const desk = await deskForTest()
    plantFixture(desk.home, 'pi', 'tools', { cwd: desk.project })
    const moved = join(desk.home, 'moved')
    mkdirSync(moved)
    const program = shellCommand(['env', `${variable}=${moved}`, join(sealedAgents(), target.name)])
    chmodSync(put(join(desk.home, 'wrappers', target.executable), `#!/bin/sh\nexec ${program} "$@"\n`), 0o755)

    const env = { ...desk.env, PATH: `${desk.home}/wrappers:${desk.env.PATH}` }
    const restore = [HANDSHAKE, 'restore', '--agent', target.name]
    expect(await runProgram(process.execPath, restore, { cwd: desk.project, env })).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/does not know the session[\s\S]*--brief/),
    })
    expect(await runProgram(process.execPath, restore, { cwd: desk.project, env: desk.env })).toMatchObject({ code: 0 })
    expect(desk.model.prompts).toEqual([])
  },
)
