import { search } from '../commands/search.ts'
import { runAlone } from '../run.ts'

runAlone(search)
