import { restore } from '../commands/restore.ts'
import { runAlone } from '../run.ts'

runAlone(restore())
