import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Call } from '../model/dialect.ts'

/** How the tests install, configure and work one real agent. */
export interface Driver {
  name: string
  /** Handshake's name for the agent, where that is not `name`: two releases of one agent have a driver each. */
  agent?: string
  executable: string
  release: {
    package: string
    /** The package that has the newer releases, if it is another. */
    movedTo?: string
    version: string
    /** The program under node_modules. Install scripts are not run, so this is the platform's own package. */
    program: string
  }
  /** The model that `configure` makes the user's own. */
  model: string
  /** Points a scratch home at the scripted model, and gives the variables that the agent needs. */
  configure(place: Place): Record<string, string>
  /** The arguments of a headless run in a new session. */
  start(prompt: string): string[]
  resume(nativeId: string, prompt: string): string[]
  /** The native ids of the sessions in the agent's store, without subagents. */
  sessions(home: string): string[]
  deleteTranscript(home: string, nativeId: string): void
  /** Calls of the agent's own tools. Paths are absolute. */
  tools: {
    shell(command: string): Call
    read(path: string): Call
    viewImage(path: string): Call
    edit(path: string, oldLine: string, newLine: string): Call
    write(path: string, line: string): Call
  }
  /** A headless run stores no trace of a request that failed. */
  forgetsHeadlessErrors?: boolean
  /** In a session of its own, it sends the scripted model no image that a tool gave. */
  withholdsToolImages?: boolean
  /** The file of project instructions that the agent injects into a conversation. */
  instructionsFile: string
  screen: {
    /** Added to every interactive command. */
    flags: string[]
    /** Shown once the agent takes input. */
    ready: RegExp
    /** The command, typed at the prompt, that lists sessions. */
    picker: string
    /** The keys that unfold the tool calls and go to the first of them. */
    unfold: string[]
  }
}

export interface Place {
  home: string
  project: string
  modelUrl: string
}

export const agentOf = ({ name, agent = name }: Driver): string => agent

export const PLATFORM = `${process.platform}-${process.arch}`

/** The absolute paths of all files under a folder, which need not exist. */
export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return []
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
}
