import { join } from 'node:path'
import { expect, test } from 'vitest'
import { writeAtomically } from '../../packages/core/src/files.ts'
import { sandbox } from '../support/sandbox.ts'

test("a project's template is shown whole before it is approved, and an edit revokes that", async () => {
  const box = sandbox()
  const file = join(box.project, '.handshake', 'templates', 'ci.toml')
  writeAtomically(file, '[template]\nmcp = ["nowhere"]\nenv = { A = "\x9d", HIDDEN = "1", B = "\x9c" }\n')
  const shown = () => box.json(['template', 'show', 'ci'])

  const unconfirmed = await box.run(['template', 'approve', 'ci'])
  expect(unconfirmed).toMatchObject({ code: 1, stderr: expect.stringContaining('HIDDEN = "1"') })
  expect(await shown()).toMatchObject({ approved: false, problems: [expect.stringContaining('nowhere')] })

  expect(await box.json(['template', 'approve', '--yes'])).toMatchObject({ approved: [{ name: 'ci' }] })
  expect(await shown()).toMatchObject({ approved: true })

  writeAtomically(file, '[template]\n')
  expect(await box.json(['template', 'ls'])).toMatchObject([{ name: 'ci', source: 'project', approved: false }])
})

test('mode ls gives the defaults from config.toml', async () => {
  const box = sandbox()
  writeAtomically(join(box.home, '.handshake', 'config.toml'), '[modes.planner]\ntool = "codex"\n')
  expect(await box.json(['mode', 'ls'])).toContainEqual(expect.objectContaining({ name: 'planner', tool: 'codex' }))
})
