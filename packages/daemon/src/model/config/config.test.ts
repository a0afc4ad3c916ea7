import { existsSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { liveConfig } from './config.ts'

const CLEAN = `[capture]
exclude = ["~/Zoë’s café"]

[mcp.docs]
command = "sh"
args = ["-c", """
cd docs
serve"""]
env = { KEY = "hunter2" }
`
const read = (content) => liveConfig(put(join(scratchFolder(), 'config.toml'), content)).current()

test.each([
  ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['comments', `# mine\n${CLEAN.replace('"sh"', '"sh" # for now')}`],
  ['UTF-16LE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(CLEAN.replace('’', '\x92'), 'latin1')],
])('a file saved with %s reads as a clean one', (_, content) => {
  expect(read(content)).toMatchObject({
    capture: { exclude: ['~/Zoë’s café'] },
    mcp: { docs: { command: 'sh', args: ['-c', 'cd docs\nserve'] } },
  })
})

test.each([
  ['env =\u00a0{', 'a no-break space'],
  ['env = { A = “b”,', 'curly quotes'],
  ['```\nenv = {', 'a Markdown fence'],
])('pasted text is named with its line, and the file is not quoted: %j', (pasted, cause) => {
  const attempt = () => read(CLEAN.replace('env = {', pasted))
  expect(attempt).toThrow(new RegExp(`line 9: .*${cause}`))
  expect(attempt).not.toThrow('hunter2')
})

test.each([
  ['emptied', (path) => put(path, '')],
  ['moved away', (path) => rmSync(path)],
])('a linked file that is %s keeps its exclusions for as long as an editor takes to save', async (_, blank) => {
  const [link, file] = [join(scratchFolder(), 'config.toml'), put(join(scratchFolder(), 'mine.toml'), CLEAN)]
  symlinkSync(file, link)
  const config = liveConfig(link)
  // Until the link's own folder no longer looks just changed.
  await delay(600)
  blank(file)
  vi.useFakeTimers({ toFake: ['Date'], now: statSync(existsSync(file) ? file : dirname(file)).ctimeMs })
  onTestFinished(() => void vi.useRealTimers())
  expect(config.current().capture.exclude).toHaveLength(1)
  vi.advanceTimersByTime(60_000)
  expect(config.current().capture.exclude).toEqual([])
})
