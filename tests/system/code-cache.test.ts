import { execFileSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { HANDSHAKE, sandbox } from '../support/sandbox.ts'

const REPORT_CACHE = `
  const { prototype } = require('node:vm').Script
  const { runInThisContext } = prototype
  prototype.runInThisContext = function () {
    console.log('rejected:', this.cachedDataRejected)
    return runInThisContext.call(this)
  }`

function installed() {
  const box = sandbox()
  const [from, to] = [dirname(dirname(HANDSHAKE)), join(box.home, 'package')]
  cpSync(join(from, 'bin'), join(to, 'bin'), { recursive: true })
  const names = readdirSync(join(from, 'dist')).filter((name) => name.startsWith('quick-list.'))
  for (const name of names) cpSync(join(from, 'dist', name), join(to, 'dist', name))
  writeFileSync(join(to, 'report.cjs'), REPORT_CACHE)
  const command = ['-r', join(to, 'report.cjs'), join(to, 'bin/handshake.js'), 'list', '--help']
  return {
    bundle: join(to, 'dist/quick-list.cjs'),
    cache: join(to, 'dist', names.find((name) => name.includes(`${process.version}-`)) ?? ''),
    help: (...flags) => execFileSync(process.execPath, [...flags, ...command], { env: box.env, encoding: 'utf8' }),
  }
}

test('a command runs from the bytecode that the build stored, wherever it is installed', () => {
  expect(installed().help()).toMatch(/^rejected: false\n[\s\S]*newest first/)
})

test('it runs from the source when the bytecode is for other flags, cut short or missing', () => {
  const { cache, help } = installed()
  expect(help('--no-opt')).toMatch(/^rejected: true\n[\s\S]*newest first/)
  truncateSync(cache, readFileSync(cache).length - 1000)
  expect(help()).toMatch(/^rejected: true\n[\s\S]*newest first/)
  rmSync(cache)
  expect(help()).toMatch(/^rejected: undefined\n[\s\S]*newest first/)
})

test('the bytecode of another source of the same length is not run', () => {
  const { bundle, help } = installed()
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replace('newest first', 'oldest first'))
  expect(help()).toContain('oldest first')
})
