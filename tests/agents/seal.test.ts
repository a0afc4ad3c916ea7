import { readFileSync } from 'node:fs'
import { networkInterfaces, userInfo } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { isSealed, sealedAgents } from './harness/seal.ts'
import { openWorkbench } from './harness/workbench.ts'

test.runIf(process.platform === 'linux')('loopback is the only network, and no route leads out', () => {
  expect(Object.keys(networkInterfaces())).toEqual(['lo'])
  expect(readFileSync('/proc/net/route', 'utf8').trim().split('\n').slice(1)).toEqual([])
})

test.runIf(process.platform === 'darwin')('the tests run inside a sandbox', () => {
  expect(isSealed()).toBe(true)
})

test('no agent is run unless the sealed runner started the tests', async () => {
  vi.stubEnv('HANDSHAKE_TEST_AGENTS', undefined)
  onTestFinished(() => void vi.unstubAllEnvs())
  await expect(openWorkbench()).rejects.toThrow('only run sealed')
})

test('agents get a scratch home, and no variable that leads to another', async () => {
  const { env, model } = await openWorkbench()
  model.close()
  expect(env.HOME).not.toBe(userInfo().homedir)
  const { COPILOT_PKG_CACHE_HOME: unpackedProgram, ...rest } = env
  expect(unpackedProgram).toBe(join(dirname(sealedAgents()), 'copilot/unpacked'))
  expect(Object.keys(rest).filter((name) => /^XDG_|_HOME$|_CONFIG_DIR$|_PROXY$/i.test(name))).toEqual([])
})
