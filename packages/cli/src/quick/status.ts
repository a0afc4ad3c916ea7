import { status } from '../commands/status.ts'
import { runAlone } from '../run.ts'

runAlone(status)
