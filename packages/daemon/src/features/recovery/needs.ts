import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { Logger } from 'pino'
import type { Exclusion } from '../../system/exclusion.ts'

export interface RecoveryNeeds {
  home: Home
  env: Environment
  log: Logger
  exclusion: Exclusion
}
