import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { plantFixture } from '../support/fixtures.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

// What the agents make of a restored session is proved with the agents themselves, in tests/agents.
async function start() {
  const box = sandbox()
  for (const name of ['claude', 'codex']) box.program(name)
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('fix login', 'fixed')
  await box.json(['sync'])
  return { ...box, transcript }
}

test("takes this project's latest session up to its last moment, and links the copy to it", async () => {
  const box = await start()
  claudeTranscript(box.home, box.home).turn('another project', 'ok')
  box.transcript.turn('and logout', 'done')
  const restored = await box.json(['restore', '--agent', 'Codex'])
  expect(restored).toMatchObject({
    agent: 'codex',
    cwd: box.project,
    mode: 'native',
    command: ['codex', 'resume', restored.nativeId],
  })

  const { session, messages } = await box.json(['show', restored.nativeId])
  expect(session).toMatchObject({ restoredFrom: restored.source.id, title: 'fix login' })
  expect(wordsOf(messages).join('|')).toContain('fix login|fixed|and logout|done')
})

test("goes where the caller's own CODEX_HOME says, whatever the daemon was started with", async () => {
  const box = await start()
  const CODEX_HOME = join(box.home, 'other-codex')
  await box.json(['restore', '--agent', 'codex'], { env: { CODEX_HOME } })
  expect([existsSync(join(CODEX_HOME, 'sessions')), existsSync(join(box.home, '.codex'))]).toEqual([true, false])
})

test.for([
  { mode: 'native', flags: ['--agent', 'codex', '--continue'], start: 'codex resume ID -- [Handshake] Go on' },
  { mode: 'native', flags: ['--agent', 'codex', '--headless'], start: 'codex exec resume ID -- [Handshake] Go on' },
  { mode: 'resumed', flags: ['--agent', 'claude', '--continue'], start: 'claude --resume ID -- [Handshake] Go on' },
  { mode: 'brief', flags: ['--agent', 'codex', '--brief', '--headless'], start: 'codex exec -- [Handshake] Carry on' },
])('$flags gives a command that starts the agent working', async ({ mode, flags, start: begins }) => {
  const restored = await (await start()).json(['restore', ...flags])
  expect(restored.mode).toBe(mode)
  expect(restored.command.join(' ')).toContain(begins.replace('ID', restored.nativeId))
})

test("Gemini CLI's screen continues from the brief until Handshake's server holds its first prompt back", async () => {
  const box = await start()
  box.program('gemini')
  const restore = (flag) => box.json(['restore', box.transcript.id, '--agent', 'gemini', flag])
  expect(await restore('--continue')).toMatchObject({ mode: 'brief', warnings: [expect.stringContaining('setup')] })
  expect((await restore('--headless')).mode).toBe('native')
  await box.json(['setup', '--yes', '--no-service', '--agent', 'gemini'])
  expect((await restore('--continue')).mode).toBe('brief')
  put(join(box.home, '.gemini/trustedFolders.json'), JSON.stringify({ [box.project]: 'TRUST_FOLDER' }))
  expect((await restore('--continue')).mode).toBe('native')
})

describe('into the same agent', () => {
  test('an intact original is resumed, and nothing is written', async () => {
    const box = await start()
    const restored = await box.json(['restore', '--agent', 'claude'])
    expect(restored).toMatchObject({ mode: 'resumed', command: ['claude', '--resume', box.transcript.id] })
    expect(readdirSync(dirname(box.transcript.path))).toHaveLength(1)
  })

  test.each(['tools', 'subagent'])(
    'a deleted one (%s) is put back byte for byte, with its side files',
    async (scenario) => {
      const box = await start()
      const { path, nativeId } = plantFixture(box.home, 'claude-code', scenario, { cwd: box.project })
      rmSync(box.transcript.path)
      const files = () =>
        readdirSync(dirname(path), { recursive: true })
          .filter((name) => /\.(jsonl|txt)$/.test(name))
          .map((name) => [name, readFileSync(join(dirname(path), name), 'utf8')])
      const before = files()
      await box.json(['sync'])
      rmSync(join(box.home, '.claude'), { recursive: true })

      const { source, mode } = await box.json(['restore', nativeId, '--agent', 'claude'])
      expect([mode, files()]).toEqual(['put-back', before])
      expect(before.length).toBeGreaterThan(1)
      expect((await box.json(['show', nativeId])).messages).toHaveLength(source.messageCount)
    },
  )

  test("one that lies outside the caller's profile is put into that profile", async () => {
    const box = await start()
    const env = { CLAUDE_CONFIG_DIR: join(box.home, 'other') }
    expect(await box.json(['restore', '--agent', 'claude'], { env })).toMatchObject({ mode: 'put-back' })
    expect(existsSync(box.transcript.path.replace('.claude', 'other'))).toBe(true)
  })

  test('an emptied one is left alone, and the session is written beside it', async () => {
    const box = await start()
    truncateSync(box.transcript.path)
    const { mode, nativeId } = await box.json(['restore', '--agent', 'claude'])
    expect([mode, readFileSync(box.transcript.path, 'utf8')]).toEqual(['native', ''])
    expect(readFileSync(join(dirname(box.transcript.path), `${nativeId}.jsonl`), 'utf8')).toContain('fix login')
  })
})

describe('a restore that cannot be done says why and writes nothing', () => {
  test.each([
    [['--agent', 'opencode'], 1, /opencode is not on PATH[\s\S]*Install/],
    [['--agent', 'emacs'], 2, /no agent called "emacs"[\s\S]*codex/],
    [['nothing-like-it', '--agent', 'codex'], 1, /No session matches/],
    [['--agent', 'codex', '--dir', 'gone'], 1, /gone does not exist[\s\S]*--dir/],
    [[], 2, /--agent/],
  ])('%j', async (args, code, message) => {
    const box = await start()
    expect(await box.run(['restore', ...args])).toMatchObject({
      code,
      stdout: '',
      stderr: expect.stringMatching(message),
    })
    expect(readdirSync(box.home).sort()).toEqual(['.claude', '.handshake', 'app', 'bin'])
  })

  test('a directory that is gone can be replaced with --dir', async () => {
    const box = await start()
    const moved = join(box.home, 'moved')
    mkdirSync(moved)
    rmSync(box.project, { recursive: true })
    const args = ['restore', box.transcript.id, '--agent', 'codex']
    expect((await box.run(args, { cwd: moved })).stderr).toContain(`${box.project} does not exist`)
    expect((await box.json([...args, '--dir', '.'], { cwd: moved })).cwd).toBe(moved)
  })
})
