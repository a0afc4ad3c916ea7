import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

/** A session at its limit in this project, and newer ones elsewhere. */
async function atLimit(agents = ['claude', 'codex']) {
  const box = withOwnPath(sandbox())
  for (const name of agents)
    box.program(name, `#!/bin/sh\necho "given: $4."\nread -p "${name} opened: " line\necho "heard $line"\n`)
  const limited = claudeTranscript(box.home, box.project, { at: () => Date.now() - 60_000 })
  limited.turn('Fix the logout bug', 'The cookie expires too early.')
  limited.limit(Date.now() + 2 * 3_600_000)
  // The picker searches a project's name, and the home's is random.
  const elsewhere = dirname(put(join(box.home, 'other/menu.txt'), ''))
  function newer(prompt: string, reply: string) {
    const transcript = claudeTranscript(box.home, elsewhere)
    transcript.prompt(prompt)
    // A reply after the limit would end it.
    transcript.reply(reply, { timestamp: new Date(Date.now() - 120_000).toISOString() })
  }
  newer('Fix the café menu', 'Priced.')
  newer(`\x1b]2;owned\x07\x1b[2J${'漢字🙂'.repeat(30)}`, '\x1b[?1049lDone.')
  await box.json(['sync'])
  return box
}

test('one command and two presses of Enter lead from a limit into another agent, which gets the keyboard', async () => {
  const terminal = openTerminal(await atLimit())
  terminal.run('handshake')
  const sessions = await terminal.shows(/Goal +Fix the logout bug\nLast +The cookie expires too early/)
  expect(sessions).toMatch(/─\n❯ Fix the logout bug +app +claude-code +usage limit/)
  terminal.press('Enter')
  await terminal.shows(/❯ Codex\n +Claude Code +hit its usage limit, resets at \d\d:\d\d \(in .*\)\n─/)
  terminal.press('Enter')
  await terminal.shows(/is restored into Codex[\s\S]*given: \[Handshake\] Go on[\s\S]*codex opened:/)
  terminal.run('hello')
  await terminal.shows('heard hello')
})

test.for([
  [['Enter', 'Enter'], 'codex'],
  [['Enter', 'c', 'l', 'Enter'], 'claude'],
])('the keys %s, in one burst, reach both menus', async ([keys, agent]) => {
  const terminal = openTerminal(await atLimit())
  terminal.run('handshake')
  await terminal.shows('❯ Fix the logout bug')
  terminal.press(...keys)
  await terminal.shows(`${agent} opened:`)
})

test.for([['logout --no-continue'], ['café']])('restore %s only opens the session', async ([words]) => {
  const terminal = openTerminal(await atLimit(['codex']))
  terminal.run(`handshake restore ${words}`)
  await terminal.shows('❯ Codex')
  terminal.press('Enter')
  await terminal.shows(/given: \.\ncodex opened:/)
})

test('ambiguous words open the picker on their matches, and Enter on no match picks nothing', async () => {
  const terminal = openTerminal(await atLimit())
  terminal.run('handshake restore fix --agent codex --dry-run')
  await terminal.shows('2 of 3 sessions')
  terminal.type(' cafez')
  await terminal.shows('Nothing matches.')
  // At once, as they arrive over a slow connection.
  terminal.press('Enter', 'C-j', 'BSpace')
  await terminal.shows('❯ Fix the café menu')
  terminal.press('Enter')
  await terminal.shows('Fix the café menu would be restored into Codex')
})

test('a thread is one row with its path, and with no limit hit its own agent is offered first', async () => {
  const box = await atLimit()
  await box.json(['restore', 'logout', '--agent', 'codex'])
  await box.json(['archive', 'café'])
  const terminal = openTerminal(box, { columns: 80 })
  terminal.run('handshake')
  const screen = await terminal.shows(/2 sessions\n─+\n❯ Fix the logout bug +app +claude-code → codex/)
  expect(screen).not.toMatch(/usage limit|café/)
  terminal.press('Enter')
  await terminal.shows(/❯ Codex +this session's own agent/)
})

test('a pinned thread comes first, the focus still starts at the limit, and typing finds what was said', async () => {
  const box = await atLimit()
  await box.json(['pin', 'café'])
  const terminal = openTerminal(box, { columns: 80 })
  terminal.run('handshake restore --dry-run')
  await terminal.shows(/─\n {2}★ Fix the café menu .*\n❯ Fix the logout bug/)
  terminal.type('cookies expir')
  await terminal.shows(/1 of 3 sessions\n─+\n❯ Fix the logout bug .*\n +The cookie expires too early\.\n─/)
  terminal.press('Enter')
  await terminal.shows('❯ Codex')
  terminal.press('Enter')
  await terminal.shows('Fix the logout bug would be restored into Codex')
})

test('every way of cancelling leaves the terminal as it was, and restores nothing', async () => {
  const box = await atLimit()
  const terminal = openTerminal(box)
  for (const key of ['Escape', 'C-c', 'C-d', 'C-z']) {
    terminal.run(
      `before=$(stty -g); handshake restore logout; echo "${key} $?" $([ $before = $(stty -g) ] && echo same)`,
    )
    await terminal.shows('Carry on in which agent?')
    terminal.press(key)
    expect(await terminal.shows(`${key} 130 same`)).not.toContain('which agent')
    expect(terminal.tmux('display', '-p', '#{alternate_on} #{cursor_flag} #{wrap_flag}')).toBe('0 1 1\n')
  }
  expect(existsSync(join(box.home, '.codex'))).toBe(false)
})

test('wide characters and escape sequences stay in their row as the terminal shrinks', async () => {
  const terminal = openTerminal(await atLimit())
  terminal.run('handshake')
  await terminal.shows('3 sessions')
  terminal.type('漢字')
  await terminal.shows(/Last +Done\./)
  expect(terminal.tmux('display', '-p', '#{alternate_on} #{pane_title}')).toMatch(/^1 (?!owned)/)
  terminal.tmux('resize-window', '-x', '24', '-y', '4')
  await terminal.shows(/^› 漢字.*\n❯ .*漢字.*…$/)
})

test('with no sessions or no agents, it says what to do', async () => {
  const empty = openTerminal(withOwnPath(sandbox()))
  empty.run('handshake')
  await empty.shows(/No sessions have been saved yet.\n.*handshake demo/)
  const bare = openTerminal(await atLimit([]))
  bare.run('handshake')
  await bare.shows(/No agent to carry on in is on PATH.\nInstall one of Claude Code/)
})

test('nothing prompts without a terminal or with --json', async () => {
  const box = withOwnPath(sandbox())
  expect(await box.run([])).toMatchObject({ code: 0, stdout: expect.stringContaining('Usage: handshake') })
  expect(await box.run(['restore'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--agent') })
  const terminal = openTerminal(box)
  terminal.run('handshake restore --json; echo "exit $?"')
  await terminal.shows('exit 2')
})

test('show goes through the pager, which may be quit early or be missing', async () => {
  const box = withOwnPath(sandbox())
  const transcript = claudeTranscript(box.home, box.project)
  for (let turn = 0; turn < 60; turn++)
    transcript.turn(`Question ${turn}`, `${'lengthy words '.repeat(400)}end ${turn}`)
  const terminal = openTerminal(box, { columns: 60 })

  terminal.run('handshake show; echo "quit $?"')
  expect(await terminal.shows(/Question 0[\s\S]*\n:$/)).toMatch(/words\nlengthy/)
  terminal.press('C-c')
  terminal.press('G')
  terminal.press('q')
  expect(await terminal.shows('quit 0')).not.toContain('error')
  terminal.run('PAGER="head -1" handshake show; echo "early $?"')
  await terminal.shows(/Question 0.*\nearly 0/)
  terminal.run('PAGER=absent handshake show; echo "missing $?"')
  await terminal.shows(/end\s59\nmissing 0/)
  terminal.run('PAGER="head -1" handshake show --no-pager; echo "direct $?"')
  await terminal.shows(/end\s59\ndirect 0/)
})
