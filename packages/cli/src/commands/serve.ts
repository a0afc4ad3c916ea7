import { daemonCommand } from '@handshake/core/daemon-process'
import type { Register } from '../cli.ts'
import { handOver } from '../hand-over.ts'

export const serve: Register = (program, { env }) => {
  program
    .command('serve')
    .description('run the daemon in the foreground')
    .action(async () => {
      const code = await handOver([...daemonCommand(), '--foreground'], { cwd: '/', env })
      process.exitCode = code === 0 ? 0 : 1
    })
}
