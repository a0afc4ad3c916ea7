import { mcp } from '../commands/mcp.ts'
import { runAlone } from '../run.ts'

runAlone(mcp)
