import { join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'

export function qwenFolder(env: Environment): string {
  return folderFrom(env, 'QWEN_HOME', '.qwen')
}

export function projectsFolder(env: Environment): string {
  return join(env.QWEN_RUNTIME_DIR ? folderFrom(env, 'QWEN_RUNTIME_DIR') : qwenFolder(env), 'projects')
}

/** The name cannot be decoded: `a_b` and `a.b` share one. */
export function projectFolder(env: Environment, cwd: string): string {
  return join(projectsFolder(env), cwd.replace(/[^A-Za-z0-9]/g, '-'))
}

/** Where the outputs go that are too large for a transcript. */
export function outputsBeside(projects: string): string {
  return join(projects, '../tmp')
}
