import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { Capture } from './capture/capture.ts'
import type { Exclusion } from './capture/exclusion.ts'
import type { Recorder } from './checkpoints/recorder.ts'
import type { Config } from './config/config.ts'
import type { RepositoryQueue } from './git/queue.ts'
import type { Notes } from './handoff/notes.ts'
import type { Passes } from './http/passes.ts'
import type { Database } from './store/database.ts'

/** The running daemon's parts, as operations see them. */
export interface App {
  home: Home
  env: Environment
  log: Logger
  config(): Config
  exclusion: Exclusion
  db: Database
  capture: Capture
  recorder: Recorder
  /** Pushes and pulls, one at a time. */
  remoteJobs: RepositoryQueue
  /** One-time links to the page. */
  links: Passes
  notes: Notes
}
