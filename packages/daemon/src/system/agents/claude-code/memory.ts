import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { findExecutable } from '@handshake/core/environment'
import type { Memory } from '../agent.ts'
import { entriesOf } from '../native-files.ts'
import { projectFolder, projectsFolder } from './locate.ts'

export const memory: Memory = {
  folderOf(env, project) {
    const isPresent = existsSync(dirname(projectsFolder(env))) || findExecutable('claude', env)
    return isPresent ? join(projectFolder(env, project), 'memory') : undefined
  },
  folders: (env) => entriesOf(projectsFolder(env)).map(({ name }) => join(projectsFolder(env), name, 'memory')),
}
