import { spawn } from 'node:child_process'
import { GitPluginError, simpleGit } from 'simple-git'

const GRACE_MS = 2000
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024

interface Command {
  binary: string
  directory: string
  settings: string[]
  args: readonly string[]
  env: Record<string, string | undefined>
  timeoutMs: number
}

export interface Streams {
  input?: Buffer | string
  maxOutputBytes?: number
}

export type GitOutput = Record<'stdout' | 'stderr', Buffer>

/** `stopped` says why git was not left to finish. */
type Ending = GitOutput & { exitCode: number | null; stopped?: string }

const tooSlow = (timeoutMs: number): string => `did not finish within ${timeoutMs / 1000} s`

export function runOrdinary({ binary, directory, settings, args, env, timeoutMs }: Command): Promise<Ending> {
  return new Promise((resolve, reject) => {
    const git = simpleGit({
      baseDir: directory,
      binary,
      config: settings,
      allowConfig: settings.map((setting) => setting.slice(0, setting.indexOf('='))),
      allowEnvironment: Object.keys(env),
      unsafe: { allowUnsafeCustomBinary: true },
      timeout: { block: timeoutMs, stdOut: false, stdErr: false },
      // The only place where simple-git gives the exit code.
      errors(error, { exitCode, stdOut, stdErr }) {
        const stopped = error instanceof GitPluginError ? tooSlow(timeoutMs) : undefined
        resolve({ exitCode, stopped, stdout: Buffer.concat(stdOut), stderr: Buffer.concat(stdErr) })
        return error
      },
    })
    git.env(env).raw(Array.from(args)).catch(reject)
  })
}

/** simple-git has no limit on output, and stops reading 50 ms after the exit, which can cut a long one short. */
export function runStreaming(
  { binary, directory, settings, args, env, timeoutMs }: Command,
  { input, maxOutputBytes = MAX_OUTPUT_BYTES }: Streams,
): Promise<Ending> {
  const child = spawn(binary, [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd: directory, env })
  const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []]
  let timer: NodeJS.Timeout | undefined
  let stopped: string | undefined
  let printed = 0

  /** SIGTERM comes first, because git then removes any lock that it holds. */
  function stop(reason: string): void {
    stopped ??= reason
    clearTimeout(timer)
    child.kill('SIGTERM')
    // A process that git started may hold the pipes open.
    child.stdout.destroy()
    child.stderr.destroy()
    timer = setTimeout(() => child.kill('SIGKILL'), GRACE_MS)
  }

  return new Promise((resolve) => {
    child.on('error', ({ message }) => stderr.push(Buffer.from(message)))
    child.on('close', (exitCode) => {
      clearTimeout(timer)
      resolve({ exitCode, stopped, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) })
    })
    // A spawn that failed may have no pipes.
    if (child.pid === undefined) return
    timer = setTimeout(stop, timeoutMs, tooSlow(timeoutMs))
    child.stderr.on('data', (chunk: Buffer) => stderr.push(chunk))
    child.stdout.on('data', (chunk: Buffer) => {
      stdout.push(chunk)
      printed += chunk.length
      if (printed > maxOutputBytes) stop(`printed more than ${maxOutputBytes} bytes`)
    })
    // If git ends without reading, its own complaint is the one to report.
    child.stdin.on('error', () => {}).end(input)
  })
}
