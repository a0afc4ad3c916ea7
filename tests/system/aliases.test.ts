import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

const SETUP = ['setup', '--yes', '--no-service']

function withShell(shell: string, file = '.bashrc') {
  const box = withOwnPath(sandbox())
  box.env.SHELL = `/bin/${shell}`
  for (const name of ['claude', 'codex', 'pi', 'gemini']) box.program(name, `#!/bin/sh\necho "plain ${name}"\n`)
  const path = join(box.home, file)
  return { ...box, path, text: () => readFileSync(path, 'utf8') }
}

const SH = { elsewhere: "alias codex='echo my alias'\npi() { echo my function; }\n", reads: '. ~/mine' }

test.for([
  { shell: 'bash', file: '.bashrc', ...SH },
  { shell: 'zsh', file: '.zshrc', ...SH },
  {
    shell: 'fish',
    file: '.config/fish/config.fish',
    elsewhere: "alias codex 'echo my alias'\nfunction pi; echo my function; end\n",
    reads: 'source ~/mine',
  },
])("in $shell an agent starts through run, the user's own definitions win, and uninstall undoes it", async (each) => {
  const box = withShell(each.shell, each.file)
  put(join(box.home, 'mine'), each.elsewhere)
  put(box.path, each.reads)
  await box.json([...SETUP, '--aliases'])
  const typed = async () =>
    (await runProgram(each.shell, ['-ic', 'claude -p "a b"; codex; pi'], { cwd: box.project, env: box.env })).stdout

  box.program('handshake', `#!/bin/sh\nprintf '%s|' "$@"; echo\n`)
  expect(await typed()).toContain('run|claude|--|-p|a b|\nmy alias\nmy function\n')
  rmSync(join(box.home, 'bin/handshake'))
  expect(await typed()).toContain('plain claude\n')

  await box.json(['uninstall', '--yes'])
  expect(box.text()).toBe(each.reads)
})

test('only --aliases adds them; a later setup keeps them current, and --no-aliases leaves the rest of the file', async () => {
  const box = withShell('bash')
  expect((await box.run(['setup', '--dry-run', '--aliases'])).stdout).toContain(
    'create ~/.bashrc (aliases for claude, codex, gemini, pi)',
  )
  await box.json(SETUP)
  expect(existsSync(box.path)).toBe(false)

  await box.json([...SETUP, '--aliases'])
  expect(await box.json(SETUP)).toMatchObject({ changed: false })
  const mine = 'gemini() { echo mine; }\n'
  appendFileSync(box.path, mine)
  box.program('opencode')
  expect((await box.run(SETUP)).stdout).toContain('Your own alias or function stays for gemini.')
  expect(box.text().match(/(?<=handshake run )\w+/g)).toEqual(['claude', 'codex', 'opencode', 'pi'])

  await box.json([...SETUP, '--no-aliases'])
  expect(box.text()).toBe(mine)
})

test.for([
  { key: 'Enter', added: false },
  { key: 'y', added: true },
])('answering the offer with $key adds aliases: $added', async ({ key, added }) => {
  const box = withShell('bash')
  const terminal = openTerminal(box, { rows: 60 })
  terminal.run('handshake setup --no-service --agent claude')
  await terminal.shows('Add shell aliases')
  terminal.press(key)
  await terminal.shows('Go ahead?')
  terminal.press('Enter')
  await terminal.shows('✓ Set up')
  expect(existsSync(box.path)).toBe(added)
})

test('an unknown shell or a cut block is refused, and nothing changes', async () => {
  const box = withShell('bash')
  const unknown = await box.run([...SETUP, '--aliases'], { env: { SHELL: '/bin/tcsh' } })
  expect(unknown.stderr).toContain("alias claude='handshake run claude --'")
  const cut = put(box.path, '# >>> handshake aliases >>>\nexport MINE=1\n')
  expect((await box.run(SETUP)).stderr).toContain(`Cannot edit ${cut}: it lacks the line`)
  expect(existsSync(join(box.home, '.claude'))).toBe(false)
})
