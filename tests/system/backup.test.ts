import { copyFileSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

test('a backup of the live database is private, overwrites nothing, and can be gone back to as the manual says', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('one', 'a')
  const { file } = await box.json(['backup', 'copy.db'])
  expect(statSync(file).mode & 0o777).toBe(0o600)
  for (const name of ['copy.db', 'no/such/folder.db'])
    expect(await box.run(['backup', name])).toMatchObject({ code: 1 })
  expect(readdirSync(box.project).sort()).toEqual(['.git', 'copy.db'])

  await box.json(['forget', 'one', '--yes'])
  rmSync(join(box.home, '.claude'), { recursive: true })
  await box.json(['daemon', 'stop'])
  copyFileSync(file, join(box.home, '.handshake', 'sessions.db'))
  expect(wordsOf((await box.json(['show'])).messages)).toEqual(['one', 'a'])
})
