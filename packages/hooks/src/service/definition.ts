import type { OwnFile } from '../install/addition.ts'

/** How one service manager runs the daemon at login. Each action is a list of argument lists for its `program`. */
export interface Service {
  name: string
  program: string
  file: OwnFile
  /** Succeeds when the manager serves this user. */
  probe: string[]
  /** Succeeds when the daemon will start at login. */
  isEnabled: string[]
  enable: string[][]
  start: string[][]
  disable: string[][]
  /** For a manager that goes on unloading after `disable` has returned: how it refuses `enable` meanwhile. */
  stillUnloading?: RegExp
  /** Run once the file is gone. */
  forget: string[][]
}

export interface Launch {
  argv: readonly string[]
  variables: Record<string, string>
}
