import { list } from '../commands/list.ts'
import { runAlone } from '../run.ts'

runAlone(list)
