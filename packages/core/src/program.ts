import { type ExecFileException, type ExecFileOptions, execFile } from 'node:child_process'
import type { Environment } from './environment.ts'

export const VERSION_TIMEOUT = 20_000

type Outcome = { error: ExecFileException | null; stdout: string; stderr: string }

/** Runs a program to its end. A failure is an answer too. */
export function runProgram(
  [file = '', ...args]: readonly string[],
  options: ExecFileOptions,
  input?: string,
): Promise<Outcome> {
  return new Promise((resolve) => {
    const child = execFile(file, args, { ...options, encoding: 'utf8' }, (error, stdout, stderr) =>
      resolve({ error, stdout, stderr }),
    )
    // If it ends without reading, its own complaint is the one to report.
    child.stdin?.on('error', () => {}).end(input)
  })
}

/** The release that a program says it is, or nothing if it does not run or does not say. */
export async function versionOf(program: readonly string[], env: Environment): Promise<string | undefined> {
  const { error, stdout, stderr } = await runProgram([...program, '--version'], { env, timeout: VERSION_TIMEOUT })
  return error ? undefined : versionIn(stdout + stderr)
}

export function versionIn(printed: string): string | undefined {
  return /\d+\.\d+(?:\.\d+)?(?:-[\w.]+)?/.exec(printed)?.[0]
}
