import { spawnSync } from 'node:child_process'
import { networkInterfaces } from 'node:os'
import { fileURLToPath } from 'node:url'

const ROOT = fileURLToPath(new URL('../../..', import.meta.url))

// The shell stays on as process 1, to reap orphans. When it ends, the kernel ends whatever the agents left running.
const LINUX_INIT = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit $?'

const MACOS_PROFILE = `(version 1)
(allow default)
(deny network-outbound)
(allow network-outbound (remote ip "localhost:*") (remote unix-socket))
(deny network-outbound (literal "/private/var/run/mDNSResponder"))`

/** The command that runs its further arguments with loopback as the only network. */
function sealCommand(): [string, ...string[]] {
  if (process.platform === 'darwin') return ['sandbox-exec', '-p', MACOS_PROFILE]
  const user = process.getuid?.() === 0 ? [] : ['--user', '--map-root-user']
  return ['unshare', ...user, '--net', '--pid', '--fork', '--kill-child', '--mount-proc', 'sh', '-c', LINUX_INIT, 'sh']
}

/** Runs Node sealed, with the agents' commands in `agents`, and gives its exit code. Never runs it unsealed. */
export function runSealed(agents: string, nodeArguments: string[]): number {
  const [program, ...seal] = sealCommand()
  const trial = spawnSync(program, [...seal, 'true'], { encoding: 'utf8' })
  if (trial.status !== 0) {
    console.error(`Real agents only run cut off from the network, and ${program} could not do that here:`)
    console.error(trial.error?.message ?? trial.stderr.trim())
    console.error('Linux needs unshare, ip, and either root or unprivileged user namespaces. macOS needs sandbox-exec.')
    return 1
  }
  const env = { ...process.env, HANDSHAKE_TEST_AGENTS: agents }
  return (
    spawnSync(program, [...seal, process.execPath, ...nodeArguments], { cwd: ROOT, env, stdio: 'inherit' }).status ?? 1
  )
}

export function isSealed(): boolean {
  // A macOS sandbox leaves the interfaces in view. What shows it is that a second profile cannot be applied inside it.
  if (process.platform === 'darwin')
    return spawnSync('sandbox-exec', ['-p', '(version 1)(allow default)', 'true']).status !== 0
  return Object.values(networkInterfaces()).every((addresses) => addresses?.every(({ internal }) => internal))
}

/** The folder of the agents' commands, which is only given out inside the seal. */
export function sealedAgents(): string {
  const agents = process.env.HANDSHAKE_TEST_AGENTS
  if (!agents || !isSealed()) throw new Error('Real agents only run sealed. Use `npm run test:agents`.')
  return agents
}
