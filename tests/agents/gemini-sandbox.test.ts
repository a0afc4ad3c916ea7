import { expect, test } from 'vitest'
import { IS_LONG_RUN } from '../support/slice.ts'
import { gemini } from './drivers/gemini.ts'
import { deskForTest } from './harness/desk.ts'

// This variable is how Gemini CLI tells itself that it is inside macOS's sandbox, so any system can show what follows.
test.runIf(IS_LONG_RUN)('a sandboxed session is saved, and resumes both outside the sandbox and inside', async () => {
  const desk = await deskForTest()
  Object.assign(desk.env, { SANDBOX: 'sandbox-exec', GEMINI_CLI_TRUST_WORKSPACE: 'true' })
  const first = await desk.run(gemini, gemini.start('remember xyzzy'))
  expect(first.code, first.output).toBe(0)
  expect(gemini.sessions(desk.home)).toEqual([])
  await desk.handshake('sync')
  const [{ id, nativeId }] = await desk.list()

  for (const [sandbox, earlier, prompt] of [
    ['', 'xyzzy', 'remember plugh'],
    ['sandbox-exec', 'plugh', 'go on'],
  ]) {
    await desk.handshake('sync')
    expect(await desk.restore(id, gemini)).toMatchObject({ nativeId })
    desk.env.SANDBOX = sandbox
    const { code, output } = await desk.run(gemini, gemini.resume(nativeId, prompt))
    expect(code, output).toBe(0)
    expect(JSON.stringify(desk.model.prompts.at(-1))).toContain(earlier)
  }
})
