import { usage } from '../commands/usage.ts'
import { runAlone } from '../run.ts'

runAlone(usage)
