import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

async function withSessions(...titles) {
  const box = sandbox()
  const transcripts = titles.map((title, index) => {
    const transcript = claudeTranscript(box.home, box.project, { at: () => Date.now() - index * 3_600_000 })
    transcript.turn(title, 'ok')
    return transcript
  })
  await box.json(['sync'])
  return {
    ...box,
    transcripts,
    titles: async (...args) => (await box.json(['list', ...args])).map(({ title }) => title),
  }
}

describe('list', () => {
  test('filters by agent, project with its worktrees, time and count', async () => {
    const box = await withSessions('new', 'older', 'oldest')
    box.git('commit', '--allow-empty', '-m', 'root')
    box.git('worktree', 'add', '../linked')
    claudeTranscript(box.home, join(box.home, 'linked')).turn('linked', 'ok')
    claudeTranscript(box.home, '/elsewhere').turn('elsewhere', 'ok')
    await box.json(['sync'])
    expect(await box.titles('--here')).toEqual(['linked', 'new', 'older', 'oldest'])
    expect(await box.titles('--here', '--since', '90m')).toEqual(['linked', 'new', 'older'])
    expect(await box.titles('--agent', 'CLAUDE', '--limit', '1')).toEqual(['elsewhere'])
    expect(await box.titles('--agent', 'codex')).toEqual([])
  })

  test.each([40, 60, 80])('fits %i columns, wide characters included', async (columns) => {
    const box = await withSessions('long '.repeat(30), '漢'.repeat(60))
    const { stdout } = await box.run(['list'], { env: { COLUMNS: String(columns) } })
    const widths = stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.replaceAll('漢', '..').length)
    expect(widths).toHaveLength(3)
    expect(Math.max(...widths)).toBe(columns)
  })

  test.each([['--limit', 'x'], ['--since', 'soon'], ['--agent', 'nobody'], ['--nope']])(
    '%s %s is wrong usage',
    async (...args) => {
      expect(await sandbox().run(['list', ...args])).toMatchObject({ code: 2, stdout: '' })
    },
  )

  test('NO_COLOR wins over FORCE_COLOR', async () => {
    const box = await withSessions('one')
    expect((await box.run(['list'], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\x1b[')
    expect((await box.run(['list'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })).stdout).not.toContain('\x1b[')
  })
})

describe('a SESSION argument', () => {
  test('is an id, a prefix, a native id, words of the title, or nothing', async () => {
    const box = await withSessions('Répare the login page', 'login tests')
    const [{ id, nativeId }] = await box.json(['list'])
    for (const words of [[id], [id.slice(0, 6)], [nativeId], ['LOGIN', 'repare'], []]) {
      expect((await box.json(['show', ...words])).session.id).toBe(id)
    }
  })

  test('lists the candidates when it is ambiguous, and says so when it is unknown', async () => {
    const box = await withSessions('login page', 'login tests')
    const { code, stderr } = await box.run(['show', 'login'])
    expect(code).toBe(1)
    for (const { id } of await box.json(['list'])) expect(stderr).toContain(id)
    expect(await box.run(['show', '%'])).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/No session matches[\s\S]*handshake list/),
    })
  })

  test("is ambiguous when a word of one session's title starts another's id", async () => {
    const box = await withSessions('Add a login page')
    claudeTranscript(box.home, box.project, { id: 'session-3734' }).turn('Something else', 'ok')
    await box.json(['sync'])
    const [other, titled] = await box.json(['list'])
    expect(other.id).toMatch(/^add/)

    const { code, stderr } = await box.run(['show', 'add'])
    expect(code).toBe(1)
    for (const { id } of [other, titled]) expect(stderr).toContain(id)
    expect((await box.json(['show', other.id.slice(0, 4)])).session.id).toBe(other.id)
  })

  test('is a whole id, in any case, before it is a word of a title', async () => {
    const box = await withSessions('login page')
    const [{ id }] = await box.json(['list'])
    claudeTranscript(box.home, box.project).turn(`Carry on from ${id}`, 'ok')
    await box.json(['sync'])
    expect((await box.json(['show', ` ${id.toUpperCase()}`])).session.id).toBe(id)
  })
})

test('show pages through a long session, and --all adds rewound turns', async () => {
  const box = await withSessions('first')
  const [transcript] = box.transcripts
  const tip = Array.from({ length: 600 }, (_, turn) => transcript.turn(`p${turn}`, `r${turn}`)).at(-1)
  transcript.prompt('rewound')
  transcript.prompt('kept', { parentUuid: tip })
  expect(wordsOf((await box.json(['show'])).messages).slice(1200)).toEqual(['p599', 'r599', 'kept'])
  expect(wordsOf((await box.json(['show', '--all'])).messages).slice(1202)).toEqual(['rewound', 'kept'])
})

test('escape sequences in a transcript never reach the terminal', async () => {
  const evil = 'a\x1b]52;c;ZXZpbA==\x07b\x1b[2Jc\x9b31md\re\u202e'
  const box = await withSessions(evil)
  const [transcript] = box.transcripts
  transcript.tool(evil, { [evil]: evil }, evil)
  transcript.reply(evil, { gitBranch: evil })
  for (const args of [
    ['show'],
    ['show', '--full'],
    ['show', '--json'],
    ['list'],
    ['list', '--json'],
    ['show', `${evil}?`],
  ]) {
    const { stdout, stderr } = await box.run(args)
    expect((stdout + stderr).replaceAll('\n', '')).toMatch(/^[^\p{Cc}\u202e]+$/u)
  }
})

test('the demo saves, lists and restores, and leaves no trace in the home', async () => {
  const box = sandbox()
  const steps = await box.json(['demo'])
  expect(steps.at(-1).result.map(({ agent }) => agent)).toEqual(['codex', 'claude-code'])
  expect(box.daemon()).toBeUndefined()
})
