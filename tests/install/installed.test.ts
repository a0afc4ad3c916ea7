import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { plantFixture, STORES } from '../support/fixtures.ts'
import { runProgram, sandbox } from '../support/sandbox.ts'

const installs = process.env.HANDSHAKE_TEST_INSTALLS
if (!installs) throw new Error('Nothing is installed to test. Use `npm run test:install`.')

describe.each(['git', 'clone', 'tarball'])('installed from a %s source', (source) => {
  const folder = join(installs, source, 'lib/node_modules/handshake')

  async function handshake({ project, env }, ...args) {
    const result = await runProgram(join(installs, source, 'bin/handshake'), args, { cwd: project, env })
    expect(result, result.stderr).toMatchObject({ code: 0 })
    return result.stdout
  }

  test('saves a session of each agent and lists it', async () => {
    const box = sandbox()
    const planted = Object.keys(STORES).map((agent) => plantFixture(box.home, agent, 'tools', { cwd: box.project }))

    await handshake(box, 'sync')

    const listed = JSON.parse(await handshake(box, 'list', '--json'))
    expect(listed.map(({ nativeId }) => nativeId).sort()).toEqual(planted.map(({ nativeId }) => nativeId).sort())
  })

  test('runs the demo', async () => {
    expect(await handshake(sandbox(), 'demo')).toContain('handshake restore')
  })

  test('carries its own licence and those of the code it bundles', () => {
    expect(readdirSync(folder)).toContain('LICENSE')
    const licences = readFileSync(join(folder, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8')
    expect(licences).toMatch(/^fastify \S+ \(MIT\)\n\nMIT License/m)
  })
})
