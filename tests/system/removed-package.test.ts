import { cpSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { HANDSHAKE, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('a daemon whose package an upgrade has removed goes on saving, with snapshots', async () => {
  const box = sandbox()
  const [from, to] = [dirname(dirname(HANDSHAKE)), join(box.home, 'package')]
  for (const name of ['bin', 'dist']) cpSync(join(from, name), join(to, name), { recursive: true })
  symlinkSync(join(from, 'node_modules'), join(to, 'node_modules'))
  await runProgram(process.execPath, [join(to, 'bin/handshake.js'), 'daemon', 'start'], { env: box.env })
  const started = box.daemon()
  rmSync(to, { recursive: true })

  put(join(box.project, 'edited'), 'first\n')
  claudeTranscript(box.home, box.project).turn('edit it', 'done')
  await box.json(['sync'])
  expect(await box.json(['list'])).toMatchObject([{ messageCount: 2 }])
  expect(await box.json(['log'])).toMatchObject([{ kind: 'response', branch: 'main', problem: null }])
  expect(box.daemon()).toEqual(started)
})
