import { existsSync } from 'node:fs'
import { basename, isAbsolute, resolve } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { Config } from '../../model/config/config.ts'
import type { Scope } from '../../model/context.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { contextProjects, renameProject } from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionProjects } from '../../system/store/session-queries.ts'

const CANDIDATES_SHOWN = 10

export interface ScopeRequest {
  /** A name or a path. By default, the project of `cwd`. */
  project?: string
  role?: string
  cwd?: string
}

export interface ScopeNeeds {
  db: Database
  env: Environment
  config(): Config
}

export function resolveScope(needs: ScopeNeeds, { project, role, cwd }: ScopeRequest): Scope {
  const text = project || '.'
  const isPath = /^(\/|(~|\.\.?)(\/|$))/.test(text) || (text.includes('/') && cwd && existsSync(resolve(cwd, text)))
  const path = text.startsWith('~') ? expandPath(text, needs.env) : text
  return {
    project: isPath ? projectAt(needs.db, absolute(path, cwd)) : projectNamed(needs.db, nameOf(text), cwd),
    role: (role || needs.config().context.default_role).toLowerCase(),
  }
}

/** The project of a directory, which takes over what was saved under its bare name. */
export function projectAt(db: Database, directory: string): string {
  const project = projectOf(directory)
  const stored = storedAs(db, project)
  if (stored !== project) renameProject(db, stored, project)
  return project
}

/** What was saved under a bare name, before any path of that name was known, is a project's unless it has a namesake. */
export function storedAs(db: Database, project: string): string {
  const name = nameOf(basename(project))
  const stored = contextProjects(db)
  const onlyByName = stored.includes(name) && !stored.includes(project)
  return onlyByName && pathsNamed(db, name).every((path) => path === project) ? name : project
}

function projectNamed(db: Database, name: string, cwd: string | undefined): string {
  if (cwd && [projectOf(cwd), worktreeRoot(cwd)].some((path) => path && nameOf(basename(path)) === name))
    return projectAt(db, cwd)
  const paths = pathsNamed(db, name)
  const [only] = paths
  if (only && paths.length === 1) return projectAt(db, only)
  if (!only || contextProjects(db).includes(name)) return name
  throw new HandshakeError(
    'PROJECT_AMBIGUOUS',
    `${paths.length} projects are named ${name}: ${paths.slice(0, CANDIDATES_SHOWN).join(', ')}.`,
    'Give the path of the one you mean.',
  )
}

function pathsNamed(db: Database, name: string): string[] {
  const known = new Set([...contextProjects(db), ...sessionProjects(db)])
  const named = [...known].filter((path) => isAbsolute(path) && nameOf(basename(path)) === name)
  return [...new Set(named.map(projectOf))]
}

function nameOf(text: string): string {
  return text.replace(/\/+$/, '').normalize().toLowerCase()
}

function absolute(path: string, cwd: string | undefined): string {
  if (isAbsolute(path)) return resolve(path)
  if (cwd) return resolve(cwd, path)
  throw new HandshakeError(
    'INVALID_REQUEST',
    "The caller's directory is not known, so neither is its project.",
    'Give `project` as a name or an absolute path.',
  )
}
