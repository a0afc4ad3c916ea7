import type { Context } from '../model/context.ts'
import type { Todo } from '../model/message.ts'
import type { HeldRepository } from '../model/snapshot.ts'
import type { Status } from '../model/status.ts'
import type { TopicBody } from '../model/topic.ts'
import type { JournalEntry } from './attention/journal.ts'
import type { Standing } from './attention/standing.ts'
import type { BranchWork } from './branch-work.ts'
import type { Notes } from './notes/select.ts'

/** The state of a session's work. Everything in it is quoted or counted; nothing is paraphrased. Times are ISO 8601. */
export interface Handoff extends Progress, Said, Standing, BranchWork, Notes {
  sessionId: string
  title: string | null
  agent: string
  model: string | null
  cwd: string | null
  startedAt: string
  updatedAt: string
  status: Status
  statusReason: string | null
  latest: LatestRequest | null
  cutOff: CutOff | null
  /** How many requests are newer than the plan. */
  planAge: number
  branch: string | null
  /** The branch that the session last worked on, whichever is checked out now. */
  sessionBranch: string | null
  worktree: string | null
  /** The last five of each, oldest first. */
  transitions: { time: string; status: Status; reason: string | null }[]
  journal: JournalEntry[]
  git: GitState | null
  /** Its topic handoffs, newest first. Their pending work also comes first in `pending`. */
  topics: TopicState[]
  blockers: string[]
  /** The project's, as it is now. */
  context: Context | null
}

/** The last thing that the user asked for, and what the agent has done since. */
export interface LatestRequest {
  request: string
  /** The request that the agent was in the middle of when this one came. */
  during: string | null
  /** What the user said afterwards in answering or refusing a call. */
  asides: string[]
  /** The user has said nothing since, not even thanks. */
  isLastMessage: boolean
  state: 'not started' | 'working' | 'interrupted' | 'cut off' | 'replied'
  calls: number
  files: string[]
  /** The last few, oldest first. */
  commands: { command: string; failed: boolean }[]
  reply: string | null
}

/** What a usage limit interrupted. */
export interface CutOff {
  agent: string
  /** The latest request. */
  request: string | null
  /** Its last call that has no result, or whose background work has not reported back. */
  call: string | null
}

export interface TopicState extends Pick<TopicBody, 'objective' | 'state' | 'blockers' | 'background' | 'howToResume'> {
  topic: string
  savedAt: string
  pending: string[]
}

/** What the user and the agent said. */
export interface Said {
  /** The first prompt. */
  goal: string | null
  /** Later prompts, in order. Of many, those that forbid or correct something, the earliest and the latest. */
  instructions: string[]
  instructionsLeftOut: number
  /** From the latest checkpoint that has one, or else the latest compaction. */
  summary: string | null
  summarySource: 'checkpoint' | 'compaction' | null
  /** When a checkpoint's summary was written. */
  summaryAt: string | null
  /** How many messages are newer than the summary. */
  summaryAge: number
  /** The work has gone on since the summary. */
  summaryOutdated: boolean
  lastReply: string | null
  decisions: string[]
  excerpt: { role: 'user' | 'assistant'; text: string }[]
}

/** What the agent's tool calls show. */
export interface Progress {
  plan: string | null
  todos: Todo[]
  /** The to-dos that are not done. */
  pending: string[]
  /** Files that the agent edited or wrote, the latest first. */
  files: string[]
  /** The last command that failed, unless it has passed since or the work has moved on. */
  lastFailure: { command: string; output: string } | null
  unfinished: Unfinished[]
}

export interface Unfinished {
  kind: 'call' | 'background' | 'subagent'
  text: string
}

export interface GitState {
  branch: string | null
  head: string | null
  operation: string | null
  /** The first few, each in words such as "staged" or "untracked". */
  changes: { path: string; state: string }[]
  changeCount: number
  /** For a folder of repositories, which has no branch or HEAD of its own: those that the session touched. */
  repositories?: HeldRepository[]
  /** In a restore: how the tree differs from the one that the conversation last saw. */
  drift?: string[]
  /** When the tree was like this. */
  at: string
}
