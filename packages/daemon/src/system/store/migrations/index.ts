import { sessions } from './001-sessions.ts'
import { checkpoints } from './002-checkpoints.ts'
import { search } from './003-search.ts'
import { forgotten } from './004-forgotten.ts'
import { thinning } from './005-thinning.ts'
import { contexts } from './006-contexts.ts'
import { topics } from './007-topics.ts'
import { attention } from './008-attention.ts'
import { origins } from './009-origins.ts'
import { remote } from './010-remote.ts'
import { imports } from './011-imports.ts'
import { agentIndex } from './012-agent-index.ts'
import { chunkImages } from './013-chunk-images.ts'
import { lostRaw } from './014-lost-raw.ts'
import { signs } from './015-signs.ts'
import { limits } from './016-limits.ts'
import { tokens } from './017-tokens.ts'
import { threads } from './018-threads.ts'
import { moves } from './019-moves.ts'
import { searchBacklog } from './020-search-backlog.ts'
import { contextWriters } from './021-context-writers.ts'
import { pieces } from './022-pieces.ts'
import { pendingHints } from './023-pending-hints.ts'
import { headMoves } from './024-head-moves.ts'
import { travel } from './025-travel.ts'
import { bases } from './026-bases.ts'
import { packs } from './027-packs.ts'
import { tokenSums } from './028-token-sums.ts'
import { compactAgain } from './029-compact-again.ts'
import { laneBases } from './030-lane-bases.ts'
import { windowLengths } from './031-window-lengths.ts'

/** Migration n takes a database from `user_version` n-1 to n. A released migration is never edited. */
export const migrations: readonly string[] = [
  sessions,
  checkpoints,
  search,
  forgotten,
  thinning,
  contexts,
  topics,
  attention,
  origins,
  remote,
  imports,
  agentIndex,
  chunkImages,
  lostRaw,
  signs,
  limits,
  tokens,
  threads,
  moves,
  searchBacklog,
  contextWriters,
  pieces,
  pendingHints,
  headMoves,
  travel,
  bases,
  packs,
  tokenSums,
  compactAgain,
  laneBases,
  windowLengths,
]
