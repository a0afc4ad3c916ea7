import { commands } from './program.ts'
import { run } from './run.ts'

void run(commands)
