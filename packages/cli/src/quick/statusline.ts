import { statusline } from '../commands/statusline.ts'
import { runAlone } from '../run.ts'

runAlone(statusline)
