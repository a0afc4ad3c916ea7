import type { Figure } from '../figure.ts'
import type { Stage } from '../stage.ts'

/** It may find the daemon in any state, so it begins with `sync` or `reset`. */
export type Scenario = (stage: Stage) => Promise<Figure[]>
