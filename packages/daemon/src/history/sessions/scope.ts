import type { Session } from '../../model/session.ts'
import { projectOf } from '../../system/git/project.ts'

/** Where a prefix or a title is given. */
export interface Scope {
  cwd?: string
  /** The directory that the command was told to work in. */
  dir?: string
  /** Then only a full id reaches another project. */
  writesFiles?: boolean
}

/** Tells the sessions of the current project. A caller that names no directory has none to stay in. */
export function isWithin({ cwd, dir }: Scope): (session: Session | undefined) => boolean {
  const projects = [cwd, dir].flatMap((each) => (each ? projectOf(each) : []))
  // A session from another machine may have no project here yet, and `dir` is then how it is given one.
  return (session) => projects.length === 0 || (session?.project ? projects.includes(session.project) : Boolean(dir))
}
