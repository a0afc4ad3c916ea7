import type { Environment } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import type { Change, ParentLink } from '../../model/change.ts'
import type { McpServer } from '../../model/config/launch-settings.ts'
import type { Guidance } from '../../model/guidance.ts'
import type { History } from '../../model/history.ts'
import type { StatusReport, UsageWindow } from '../../model/status.ts'
import type { TargetModel } from '../../model/target-model.ts'
import type { Equipment } from './equipment.ts'
import type { InstructionFile } from './instruction-files.ts'
import type { Runner } from './runner.ts'

/** Everything Handshake knows about one agent. */
export interface Agent {
  name: string
  /** Other names that input accepts. */
  aliases: string[]
  /** The name that people read, such as "Claude Code". */
  label: string
  /** Of its mark on the page. */
  colour?: string
  executable: string
  /** A second name of the program, which others may have too. It counts only where it links to a `realPath` like this. */
  otherExecutable?: { name: string; realPath: RegExp }
  /** The releases that the tests run, oldest first. */
  testedVersions: string[]
  /** The environment variables that move this agent's files. */
  variables: string[]
  models: Models
  transcripts: Transcripts
  /** Raise this when `reader` would make something else of the same records. */
  readerVersion: number
  /** A reader that starts afresh, or goes on from the `state` of an earlier one. */
  reader(state?: unknown): Reader
  /** What a hook's payload says, or nothing when it is not about a session. `event` is the name in the hook's command. */
  hint(payload: unknown, event?: string): Hint | undefined
  /** The events whose hints have `tell` or `isNew`. Only these hooks wait for the daemon's answer. */
  awaitedHooks: readonly string[]
  /** Recognises its own payload, for an agent that also runs the hooks in another's settings. */
  claimsHook?(payload: unknown): boolean
  /** The use of its plan in what it passes to a status line command, if that input is this agent's. */
  statusLineWindows?(input: unknown): UsageWindow[]
  /** The native id of the session that an MCP call comes from, where the agent gives that away. */
  callerId?(clues: CallerClues, env: Environment): string | undefined
  /** The variable in which it gives an MCP server the native id, if it starts a server for each session. */
  callerVariable?: string
  /** A tool call is on disk before it is made, so the session that waits for an answer is the one that calls. */
  logsCallsFirst?: boolean
  /** Absent where no session can be written from outside. A restore into the agent then starts from the brief. */
  writer?: Writer
  runner: Runner
  installer: Installer
  instructions: Instructions
  equipment: Equipment
  memory?: Memory
  /** The option with which a run keeps no transcript, for an agent whose hooks do not give that away. */
  oneOffOption?: string
  /** Whether the hooks that `setup` installs apply to a session. Absent where they apply to all. */
  runsHooks?(source: Source, env: Environment): boolean
  /** Gives one run more MCP servers, leaving the agent's settings alone. Absent where the agent has no way to. */
  withServers?(servers: Readonly<Record<string, McpServer>>, run: { file: string; env: Environment }): RunAdditions
}

/** What a restore needs to know to fit the agent's model. */
export interface Models {
  /** The model that a start with these options would use. It reads files, and starts no program. */
  configured(host: Pick<Host, 'env' | 'cwd' | 'executable'>, options: readonly string[]): TargetModel
  /** The environment variables that choose the model or its window. */
  variables: string[]
  /** The context window to count on where `configured` cannot tell. */
  usualWindow: number
  /** What the agent's own prompt and tools take of the window, with Handshake's tools and a margin. */
  ownTokens: number
}

/** What an agent gives its model beside the conversation. */
export interface Instructions {
  /** The files that it loads when it starts in a directory. `host` is given for the agent that is about to. */
  files(place: { cwd: string; env: Environment }, host?: Host): InstructionFile[] | Promise<InstructionFile[]>
  /** What a raw record holds of it. Only records with one of the `signs` in their JSON are asked about. */
  recorded?: { signs: string[]; read(record: unknown): Guidance[] }
}

export interface RunAdditions {
  arguments?: string[]
  env?: Record<string, string>
  /** What the run's `file` has to hold. */
  content?: string
}

/** The notes that an agent keeps for each project, where topic handoffs are copied. */
export interface Memory {
  /** A project's folder, existing or not, or nothing where the agent is not present. */
  folderOf(env: Environment, project: string): string | undefined
  folders(env: Environment): string[]
}

/** Finds an agent's sessions on disk and fetches their raw records. Only ever reads. */
export interface Transcripts {
  /** Every session, lazily: the sweep takes a few at a time, so nothing may be held open between two. */
  list(env: Environment): Iterable<Source>
  /** One session. `path` is where a hook or an earlier save saw it, and may be stale. */
  find(env: Environment, nativeId: string, path?: string): Source | undefined
  /** The sessions that a change at this path may concern: a transcript, a database, or a new folder. */
  at(env: Environment, path: string): Source[]
  /** The few folders, existing or not, in which new sessions appear, given the most recently active ones. */
  folders(env: Environment, recent: readonly Source[]): string[]
  /** The records that are new since `cursor`, which is undefined at first and then the last batch's. */
  pull(source: Source, cursor: unknown): AsyncIterable<Batch>
  /** Whether a batch must stay one of its own, because its writer looks for some record at the start of a batch. */
  standsAlone?(batch: Buffer): boolean
  /** Conversations in the agent's store that `list` does not cover, as after a change of format. */
  strays(env: Environment, search: StraySearch): Iterable<Stray>
  /** The beginning of an id, under which its session is listed when the record that holds all of it is damaged. */
  shortId?(nativeId: string): string | undefined
}

export interface StraySearch {
  /** Only what was written after this time. */
  after: number
  find(nativeId: string): Source | undefined
}

export interface Stray {
  /** Its file or table, for people to read. */
  place: string
  time: number
}

/** Where one session lives in its agent's store. */
export interface Source {
  nativeId: string
  /** The file that changes when the session does. */
  path: string
  /** When it last changed, in epoch milliseconds. */
  updatedAt: number
  /** Differs whenever there may be something new to pull. */
  stamp: string
  parent?: ParentLink
  /** The only folder from which side files are saved. */
  sideFolder?: string
}

export interface Batch {
  /** JSON records, each on a line of its own. */
  lines: Buffer
  /** JSON, saved in the same transaction as the lines. */
  cursor: unknown
  /** The source no longer continues what was pulled before, so these lines start again from its beginning. */
  restart?: boolean
  /** How many records were passed over for their size. */
  oversized?: number
  /** Where these records' side files are, if not in the source's folder. */
  sideFolder?: string
  /** The source has no further use for the memory behind `lines`, which may then move to another thread uncopied. */
  movable?: boolean
  /** No batch follows. Saying so spares the store a transaction. */
  last?: boolean
}

/** Turns raw records into changes. Pure: the same state and records always give the same changes. */
export interface Reader {
  read(record: unknown): Change[]
  /** Small JSON that does not grow with the session. */
  state(): unknown
  /** The same reader less its `tokens` changes, which is quicker for those who want only the messages. */
  withoutTokens?: Reader
}

/** A hook's news. It means "look at this session now"; the transcript stays the truth. */
export interface Hint extends Partial<StatusReport> {
  nativeId: string
  path?: string
  cwd?: string
  event: 'start' | 'prompt' | 'response' | 'end' | 'activity'
  /** What the hook must print for a text to reach the model, where this one can. One must by the first prompt. */
  tell?(text: string): string
  /** A new conversation begins. */
  isNew?: boolean
  /** The agent sits a limit out. In a subagent, that holds its parent up too. */
  waitsForReset?: boolean
  /** The agent keeps no transcript of this session. */
  isOneOff?: boolean
}

export type News = Omit<Hint, 'nativeId'>

export interface CallerClues {
  /** The call's `_meta`. */
  meta: Record<string, unknown>
  /** Over stdio, the process that started the server. */
  parentPid?: number
}

export interface Writer {
  /** Creates a new native session, whole or not at all, and gives its native id. */
  write(draft: Draft, host: Host): Promise<string>
  /** Why the installed program cannot take a new session, if so. A restore then starts from the brief. Only reads files. */
  obstacle?(host: Host): Promise<string | undefined>
  /** The same, where only the program can tell. Starting it is slow, so it is asked in a dry run, or once `write` has failed. */
  askObstacle?(host: Host): Promise<string | undefined>
  /** Why the installed program can neither resume this session nor take it back, if so. It is then written anew. */
  refusesOriginal?(copy: RawCopy, host: Host): Promise<string | undefined>
  /**
   * Puts a deleted session and its subagents (which follow it) back under their own ids. Overwrites nothing.
   * Without it, a deleted session is written anew like another agent's.
   */
  putBack?(copies: readonly RawCopy[], host: Host): Promise<void>
  /** Finds a session that was written or put back, for an agent that may keep it where `transcripts` does not look. */
  findWritten?(nativeId: string, host: Host): Source | undefined
  /** Does what the agent needs before it can resume a session that is still in its store. */
  prepare?(source: Source, host: Host): Promise<void>
}

export interface Draft {
  title: string
  branch?: string
  history: History
  /** Tell it the new session's id, and wait for it, before the session exists, unless the agent chooses that itself. */
  onNamed?(nativeId: string): Promise<void>
}

/** A session's raw records and side files, as they were saved. */
export interface RawCopy {
  source: Source
  /** The batches that `pull` gave since its last restart. Neighbours may have been joined, unless one `standsAlone`. */
  batches(): Iterable<Buffer>
  files(): Iterable<{ name: string; content: Buffer }>
}

/** The machine that a session is restored on. */
export interface Host {
  env: Environment
  /** The directory that the session works in. It exists, and has its symlinks resolved. */
  cwd: string
  /** The absolute path of the agent's program. */
  executable: string
  /** No launch follows that would show whether the agent knows the session. So ask it, where that is quick and harmless. */
  confirms?: boolean
  /** Runs the agent's program in `cwd` and gives its output. Throws AGENT_FAILED when it fails or hangs. */
  run(args: string[], variables?: Environment, timeoutMs?: number): Promise<string>
  /** The program's release, which it is asked for once at most, and only if its files do not tell. Throws like `run`. */
  version(): Promise<string | undefined>
  /** Notes a problem that does not stop the restore. */
  warn(message: string): void
}
