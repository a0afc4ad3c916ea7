import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { describe } from '../../packages/core/src/processes.ts'
import { lanes, NOTHING } from '../support/lanes.ts'
import { eventually, HANDSHAKE } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const NEW = ['new', '-n', 'x', '--template', 'dev']

function withTemplate(body: string) {
  const box = lanes()
  const template = (text: string) => put(join(box.home, '.handshake/templates/dev.toml'), `[template]\n${text}`)
  template(body)
  return { ...box, template }
}

test('a template copies only what both ends ignore, then prepares the worktree once', async () => {
  const box = withTemplate(`copy = [".env*", "./certs/", "**/*.local", "notes", "absent", "login.js", "late", "out/*"]
    prepare = "echo Installing $STAGE; cat .env >> built.local"
    env = { STAGE = "dev" }`)
  const here = (path: string) => join(box.project, path)
  put(here('.gitignore'), '.env*\ncerts\n*.local\nout\n')
  box.git('add', '.')
  box.git('commit', '-qm', 'Ignore local files')
  put(here('.gitignore'), '.env*\ncerts\n*.local\nout\nlate\n')
  for (const path of ['.env', 'certs/dev.key', 'web/:a b.local', 'notes', 'late', '../private/key'])
    chmodSync(put(here(path), 'secret\n'), 0o640)
  chmodSync(here('certs'), 0o700)
  symlinkSync('dev.key', here('certs/current'))
  symlinkSync('../private/key', here('.env.outside'))
  symlinkSync('../private', here('out'))

  const { stdout, stderr } = await box.run([...NEW, '-b', '--json'])
  const { worktree } = JSON.parse(stdout)
  const there = (path: string) => join(worktree, path)
  expect(readdirSync(worktree, { recursive: true }).sort().join(' ')).toBe(
    '.env .git .gitignore built.local certs certs/current certs/dev.key login.js web web/:a b.local',
  )
  expect(['.env', 'certs'].map((path) => statSync(there(path)).mode & 0o777)).toEqual([0o640, 0o700])
  expect(
    stderr
      .match(/(?<=Not copied: )\S+(?=\. )/g)
      .sort()
      .join(' '),
  ).toBe('.env.outside absent late login.js notes out/*')
  expect(stderr).toContain('Installing dev\n')
  expect(box.git('-C', worktree, 'status', '--porcelain')).toBe('')

  await box.json(['kill', 'x'])
  put(there('.env'), 'edited\n')
  rmSync(there('certs'), { recursive: true })
  expect((await box.run([...NEW, '-w', 'x'])).stderr).toContain('reused')
  const contents = ['.env', 'certs/current', 'built.local'].map((path) => readFileSync(there(path), 'utf8'))
  expect(contents).toEqual(['edited\n', 'secret\n', 'secret\n'])
  expect(await box.json(['new', '--template', 'dev', '--dry-run'])).toMatchObject({ copy: [], prepare: null })
})

test('a prepare that fails or is interrupted takes the lane back, and what it started', async () => {
  const box = withTemplate('prepare = "touch half; echo No such package; exit 4"')
  const failed = await box.run([...NEW, '-b', '--json'])
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(/No such package\n.*exit code 4/) })
  expect(box.leftovers()).toEqual(NOTHING)

  box.template('prepare = "sleep 100 & echo $! > ~/pid.new; mv ~/pid.new ~/pid; wait"')
  const child = spawn(process.execPath, [HANDSHAKE, ...NEW, '-b'], { cwd: box.project, env: box.env, stdio: 'ignore' })
  const pid = await eventually(() => Number(readFileSync(join(box.home, 'pid'), 'utf8')))
  child.kill('SIGINT')
  await once(child, 'exit')
  expect([child.exitCode, describe(pid), box.leftovers()]).toEqual([1, undefined, NOTHING])
})
