import type { Environment } from '@handshake/core/environment'
import type { Addition } from './addition.ts'

/** Says what Handshake adds to one agent. It only describes: `setup`, `uninstall` and `doctor` act on the result. */
export type Installer = (context: InstallContext) => Installation

export interface InstallContext {
  env: Environment
  /** The argv that hands a payload on stdin to Handshake as this agent's. It needs nothing of the environment. */
  hook: readonly string[]
  /** The argv of the stdio MCP server for this agent, likewise. */
  server: readonly string[]
  /** That server's tools, for an agent that has no MCP client. */
  tools?: readonly ToolListing[]
}

export interface ToolListing {
  name: string
  description: string
  /** JSON Schema. */
  inputSchema: object
}

export interface Installation {
  /** The agent's settings folder. Like its program on PATH, it shows that the agent is installed. */
  folder: string
  additions: Addition[]
  skills?: SkillPlaces
  /** What may surprise the user once the additions are in place. */
  notes?: string[]
  approval?: Approval
}

/** Where an agent finds skills, and what else can hold a skill's name. */
export interface SkillPlaces {
  /** Where Handshake's goes, as `<name>/SKILL.md`. */
  folder: string
  alsoReads: string[]
  /** Folders of slash commands, one a file. */
  commands?: string[]
  /** The agent's own commands and skills, as far as they clash. */
  builtIn?: string[]
}

/** Tells Handshake's files from a user's file of the same name. */
export const OWN_FILE_MARK = 'Written by handshake setup'
export const OWN_FILE_NOTICE = `${OWN_FILE_MARK}, which overwrites edits. Remove it with: handshake uninstall`

/** An agent's own review of hooks, which only the user may pass. */
export interface Approval {
  /** What the user has to do. */
  step: string
  /** Asks the agent. Rejects when the agent does not say. */
  isGranted(executable: string): Promise<boolean>
}

/**
 * Makes one addition to the text of a file, and takes it out again. Pure. `undefined` is a file that does not exist,
 * and a SyntaxError refuses the file.
 */
export interface Editor {
  /** The addition in a few words, for the user. */
  summary: string
  /** Brings an earlier addition up to date. Gives the same text when there is nothing to do. */
  add(text: string | undefined): string
  /** Also takes out what only held the addition, unless the `original` file had that too. */
  remove(text: string, original: string | undefined): string | undefined
  /** What of the user's in this file makes the agent ignore the addition. */
  obstacle?(text: string): string | undefined
  /** What of the user's stands where the addition would go, once `add` has left it alone. */
  rival?(text: string): string | undefined
}
