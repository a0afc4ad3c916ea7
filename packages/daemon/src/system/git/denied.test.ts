import { opendirSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { deniedRead } from './denied.ts'

vi.mock('node:fs', { spy: true })

const env = { HOME: '/Users/dev' }
const refusing = (code: string) =>
  vi.mocked(opendirSync).mockImplementation(() => {
    throw Object.assign(new Error(code), { code })
  })

test.each([
  '/Users/dev/Documents/app',
  '/Users/dev/desktop',
  '/Users/dev/Downloads/a/b',
  '/Users/dev/Library/Mobile Documents/com~apple~CloudDocs/app',
  '/Volumes/Work/app',
])('a refusal to open %s is put down to macOS, whatever git made of it', (directory) => {
  refusing('EPERM')
  expect(deniedRead(directory, env, 'fatal: not a git repository')?.remedy).toContain('Full Disk Access')
})

test('ordinary permissions, and a folder that is gone, are not', () => {
  refusing('EACCES')
  expect(deniedRead('/Users/dev/Documents/app', env)?.remedy).toBe('Give your user access to it.')
  refusing('ENOENT')
  expect(deniedRead('/Users/dev/Documents/app', env, 'fatal: not a git repository')).toBeUndefined()
  expect(deniedRead('/Users/dev/Documents-old', env, 'Operation not permitted')).toBeUndefined()
})
