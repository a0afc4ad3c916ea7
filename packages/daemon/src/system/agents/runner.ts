import type { Environment } from '@handshake/core/environment'

/** `other` starts no session here: `claude mcp list`, `codex login`, `--version`. */
export type RunKind = 'screen' | 'headless' | 'other'

/** How an agent is started. No argument that it adds may widen the agent's permissions. */
export interface Runner {
  /** What a command line that the user typed asks for. */
  kindOf(args: readonly string[]): RunKind
  /** The options of a command line that hold for a whole run, without its prompt, subcommand and choice of session. */
  lastingOptions(args: readonly string[]): string[]
  workArguments(work: Work): string[]
  /** The release of an installed program, where its files tell. It is then not asked. */
  releaseOf?(executable: string): string | undefined
  /** Changes the work where the installed release needs that, and gives the variables that its command then needs. */
  adapt?(work: Work, version: Version): Promise<Adapted>
  /** Why the program cannot resume the session in this transcript, if so. */
  resumeObstacle?(path: string): string | undefined
  /** Why a resumed session could not safely take a first prompt, if so. A restore then continues from the brief. */
  promptObstacle?(start: Start): string | undefined
  /** The option without which this run would be served by a shared process, which outlives it and has another environment. */
  standaloneOption?(args: readonly string[], version: Version): Promise<string | undefined>
  /** The same, for an agent that takes variables for it. */
  standaloneVariables?: Record<string, string>
  /** Where a shared server sends the hooks of headless runs: whether a command line is that server's, or such a run's. */
  roleOf?(args: readonly string[]): 'server' | 'client' | undefined
  /** What the last line of its screen says while it already reads keys, but still drops them. */
  whileStarting?: string
  /** What would hold an unattended start up, each as one sentence with its remedy. Only reads files. */
  stalls?(start: Start): string[]
}

/** Asks the installed program for its release, which is slow. */
export type Version = () => Promise<string | undefined>

export interface Work {
  /** The session to resume. Without it, a new one starts. */
  nativeId?: string
  /** Without it, the agent waits for the user. */
  prompt?: string
  /** A file outside the project that the prompt names. */
  file?: string
  /** Answer and exit, without a screen. */
  headless?: boolean
  /** The user's own arguments for the agent. */
  options?: readonly string[]
  env?: Environment
}

export interface Adapted {
  work: Work
  variables?: Record<string, string>
}

export interface Start extends Pick<Work, 'headless' | 'options'> {
  /** With its symlinks resolved. */
  cwd: string
  env: Environment
}
