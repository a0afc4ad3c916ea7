import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { App } from '../app.ts'
import { driftSince } from '../checkpoints/latest.ts'
import { requireSnapshot } from '../checkpoints/resolve.ts'
import { type Drift, describeDrift } from '../drift/drift.ts'
import { worktreeRoot } from '../git/project.ts'
import { gitStateNow, gitStateOf } from '../handoff/git-state.ts'
import type { GitState } from '../handoff/handoff.ts'
import type { Relocation } from '../handoff/relocate.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Session } from '../model/session.ts'
import type { Snapshot } from '../model/snapshot.ts'
import { planWorktree } from '../rewind/worktree.ts'
import { readSnapshot } from '../store/snapshots.ts'

/** Where a restored session will work. */
export interface Destination {
  cwd: string
  relocation?: Relocation
  /** The tree that the next agent will find, and how it differs from the checkpoint's. */
  tree: Promise<{ git: GitState | null; drift: Drift | null }>
  warnings: string[]
  /** Runs some work once the directory exists. If that fails, whatever was made for it goes again. */
  within<T>(work: () => Promise<T>): Promise<T>
}

export interface Place {
  dir?: string
  worktree?: string
}

/** `checkpoint` is the one whose files the conversation knew. */
export async function destinationOf(
  app: App,
  session: Session,
  checkpoint: Checkpoint | undefined,
  { dir, worktree }: Place,
): Promise<Destination> {
  const cwd = existingDirectory(dir ?? session.cwd)
  if (worktree === undefined) return inPlace(app, session, checkpoint, cwd)
  if (checkpoint)
    return inNewWorktree(app, session, requireSnapshot(app.db, checkpoint), { repository: cwd, path: worktree })
  throw new HandshakeError(
    'NO_SNAPSHOT',
    `No files have been saved with session ${session.id}.`,
    'Run `handshake checkpoint` first, or leave out --worktree.',
  )
}

function inPlace(app: App, session: Session, checkpoint: Checkpoint | undefined, cwd: string): Destination {
  const warnings: string[] = []
  const drifting = driftSince(app, checkpoint, cwd).then(({ drift, problem }) => {
    if (problem) warnings.push(`The files could not be compared with the checkpoint: ${problem}`)
    return drift
  })
  const snapshot = checkpoint?.snapshot ? readSnapshot(app.db, checkpoint.snapshot) : undefined
  const from = snapshot?.root ?? (session.cwd && (worktreeRoot(session.cwd) ?? session.cwd))
  const to = worktreeRoot(cwd) ?? cwd
  const moved = from && from !== '/' && from !== to && cwd !== unlessMissing(() => realpathSync(session.cwd ?? ''))
  return {
    cwd,
    relocation: moved ? { from, to } : undefined,
    tree: Promise.all([gitStateNow(cwd, app.env), drifting]).then(([git, drift]) => ({
      git: git && { ...git, drift: drift ? describeDrift(drift) : [] },
      drift,
    })),
    warnings,
    within: (work) => work(),
  }
}

async function inNewWorktree(
  app: App,
  session: Session,
  snapshot: Snapshot,
  place: { repository: string; path: string },
): Promise<Destination> {
  const worktree = await planWorktree(app, snapshot, place)
  const root = futureRealPath(place.path)
  const inside = relative(snapshot.root, futureRealPath(session.cwd ?? snapshot.root))
  const cwd = inside.startsWith('..') ? root : join(root, inside)
  return {
    cwd,
    relocation: { from: snapshot.root, to: root },
    tree: Promise.resolve({ git: { ...gitStateOf(snapshot, Date.now()), branch: null, operation: null }, drift: null }),
    warnings: worktree.warnings,
    async within(work) {
      await worktree.build()
      try {
        mkdirSync(cwd, { recursive: true })
        return await work()
      } catch (error) {
        await worktree.remove()
        throw error
      }
    },
  }
}

function futureRealPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(futureRealPath(dirname(path)), basename(path))
}

function existingDirectory(path: string | null): string {
  const real = path ? unlessMissing(() => realpathSync(path)) : undefined
  if (real && statSync(real).isDirectory()) return real
  throw new HandshakeError(
    'DIRECTORY_NOT_FOUND',
    path ? `The directory ${path} does not exist.` : 'The session does not say which directory it worked in.',
    'Pass --dir with the directory to carry on in.',
  )
}
