import { spawnSync } from 'node:child_process'
import { rmSync } from 'node:fs'
import { selfCommand } from '@handshake/core/build'
import { HandshakeError } from '@handshake/core/errors'
import { locateHome } from '@handshake/core/home'
import type { Register } from '../cli.ts'
import { stopDaemon } from '../connect.ts'
import { setStage } from '../demo/stage.ts'

const STEPS = [['sync'], ['list'], ['handoff'], ['restore', '--agent', 'codex', '--no-launch'], ['list']]

export const demo: Register = (program, { env, terminal }) => {
  program
    .command('demo')
    .description('save, list and restore a sample session in a throwaway home')
    .option('--json', "print each step's JSON")
    .action(async ({ json }) => {
      const { paint, print } = terminal
      const stage = setStage(env)
      const [node, script] = selfCommand()
      const steps: { command: string[]; result: unknown }[] = []
      // Ctrl-C ends the step that is running, and the clean-up below must still happen.
      process.on('SIGINT', () => {})
      try {
        if (!json) print('A Claude Code session has just hit its usage limit. Nobody saved anything.')
        for (const args of STEPS) {
          if (!json) print(`\n${paint('bold', `$ handshake ${args.join(' ')}`)}`)
          const { status, stdout } = spawnSync(node, [script, ...args, ...(json ? ['--json'] : [])], {
            cwd: stage.project,
            env: stage.env,
            stdio: ['ignore', json ? 'pipe' : 'inherit', 'inherit'],
          })
          if (status !== 0)
            throw new HandshakeError('INTERNAL', `The demo stopped at \`${args[0]}\`.`, 'Nothing of yours was touched.')
          if (json) steps.push({ command: ['handshake', ...args], result: JSON.parse(stdout.toString()) })
        }
      } finally {
        await stopDaemon(locateHome(stage.env))
        rmSync(stage.root, { recursive: true, force: true })
      }
      if (json) terminal.json(steps)
      else print('\nThat was a throwaway home, now removed. To save your own sessions, run `handshake setup`.')
    })
}
