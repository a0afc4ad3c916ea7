import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

const shells = [
  { shell: ['bash', '--norc'], load: 'eval "$(handshake completion bash)"' },
  { shell: ['zsh', '-f'], load: 'autoload compinit; compinit -uD; eval "$(handshake completion zsh)"' },
  { shell: ['fish', '--no-config'], load: 'set fish_autosuggestion_enabled 0; handshake completion fish | source' },
]

test.each(shells)(
  '$shell.0 completes commands, flags, agents and sessions, and runs no title',
  async ({ shell, load }) => {
    const box = withOwnPath(sandbox())
    // Their ids share no first character. If they did, bash would spend a Tab on it and list nothing.
    claudeTranscript(box.home, box.project, { id: 'one' }).turn('One: $(mkdir ran) `mkdir ran`', 'Done.')
    claudeTranscript(box.home, box.project, { id: 'two' }).turn(`Two '"; mkdir ran; (mkdir ran)`, 'Done.')
    put(join(box.project, 'elsewhere', 'file'), '')
    await box.json(['sync'])
    const [first, second] = await box.json(['list'])
    const terminal = openTerminal(box, { shell, columns: 160 })
    terminal.run(`${load}; echo load''ed`)
    await terminal.shows('loaded')

    async function completes(typed: string, wanted: string, tabs = ['Tab']) {
      terminal.press('C-u')
      terminal.type(`handshake ${typed}`)
      terminal.press(...tabs)
      return terminal.shows(wanted)
    }
    await completes('rest', 'handshake restore')
    await completes('template appr', 'template approve')
    await completes('restore --dry', 'restore --dry-run')
    await completes('restore -a openc', '-a opencode')
    await completes('restore --agent=openc', '--agent=opencode')
    await completes('restore --dir elsew', '--dir elsewhere/')
    await completes(`log ${first.id.slice(0, 6)}`, `log ${first.id}`)
    await completes('show ', second.id, ['Tab', 'Tab'])
    if (shell[0] !== 'bash') await terminal.shows('One: $(mkdir ran) `mkdir ran`')
    expect(existsSync(join(box.project, 'ran'))).toBe(false)
  },
)

test("a lane's name is offered where a session is", async () => {
  const box = sandbox()
  box.program('codex')
  const opened = await box.http('/api/v1/new-lane', { dir: box.project, name: 'billing', tool: 'codex', env: box.env })
  expect(opened.status).toBe(200)
  expect((await box.run(['__complete', '--', 'attach', 'bil'])).stdout).toBe('billing\tlane · codex\n')
})
