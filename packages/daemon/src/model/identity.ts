import { isAbsolute, resolve } from 'node:path'
import { z } from 'zod'

export const MAX_MARKS = 32
export const MAX_REMOTE_LENGTH = 500

export const ObjectId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/)

/** What every clone of a repository has in common. */
export const Identity = z.object({
  remotes: z.array(z.string().min(1).max(MAX_REMOTE_LENGTH)).max(MAX_MARKS),
  rootCommits: z.array(ObjectId).max(MAX_MARKS),
})
export type Identity = z.infer<typeof Identity>

/** A repository, and where its worktree was on the machine that a session came from. */
export const Origin = Identity.extend({
  root: z
    .string()
    .max(4096)
    .refine((path) => isAbsolute(path) && !path.includes('\0'), 'give an absolute path'),
})
export type Origin = z.infer<typeof Origin>

const WITH_SCHEME = /^[a-z][\w+.-]*:\/\/(?:.*@)?(\[[^\]]*\]|[^/:]*)(?::\d*)?([^?#]*)/is
const LIKE_SCP = /^(?:[^/]*@)?([^/:]+):([^?#]*)/s

/** One spelling for all the ways to reach a repository, without user, password, port or query. */
export function normaliseRemote(url: string, root: string): string | undefined {
  // What follows a remote helper's name is the helper's own business, and may be a whole command.
  if (/^[\w+.-]+::/.test(url)) return undefined
  const [, host, path = url] = WITH_SCHEME.exec(url) ?? LIKE_SCP.exec(url) ?? []
  const place = host ? `${host}/${path.replace(/^\/+/, '')}`.toLowerCase() : resolve(root, path)
  return place.replace(/\/*(?:\.git)?\/*$/, '') || undefined
}

/** Forks share a root commit, so a shared remote says more. Zero is no match. */
export function likeness(a: Identity, b: Identity): number {
  const shares = (key: keyof Identity): boolean => a[key].some((mark) => b[key].includes(mark))
  return (shares('remotes') ? 2 : 0) + (shares('rootCommits') ? 1 : 0)
}
