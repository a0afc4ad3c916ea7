import { lstatSync } from 'node:fs'
import { basename, join } from 'node:path'
import { namesIn } from '@handshake/core/files'
import type { Home } from '@handshake/core/home'
import type { Database } from '../../system/store/database.ts'
import { measureSpace, type Space } from '../../system/store/space.ts'
import { freeBytes, usedBytes } from '../../system/store/thinning.ts'
import { type Bound, boundOf, type Rules } from './bound.ts'

/** All in bytes. */
export interface StorageReport {
  home: string
  total: number
  kinds: Space & { freePages: number; writeAheadLog: number; otherFiles: number }
  /** Largest first, like `otherFiles`. */
  projects: (Space & { project: string | null; total: number })[]
  otherFiles: { name: string; bytes: number }[]
  snapshots: Bound
}

const sum = (amounts: number[]): number => amounts.reduce((total, each) => total + each, 0)

/** Links are not followed. */
function bytesUnder(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats?.isDirectory() ? sum(namesIn(path).map((name) => bytesUnder(join(path, name)))) : (stats?.size ?? 0)
}

const databaseFiles = ({ database }: Home): string[] => [database, `${database}-wal`, `${database}-shm`]

export function databaseBytes(home: Home): number {
  return sum(databaseFiles(home).map(bytesUnder))
}

function otherFilesIn(home: Home): StorageReport['otherFiles'] {
  return namesIn(home.root)
    .filter((name) => !databaseFiles(home).some((file) => basename(file) === name))
    .map((name) => ({ name, bytes: bytesUnder(join(home.root, name)) }))
    .sort((a, b) => b.bytes - a.bytes)
}

export function homeBytes(home: Home): number {
  return databaseBytes(home) + sum(otherFilesIn(home).map(({ bytes }) => bytes))
}

export function reportStorage({ db, home }: { db: Database; home: Home }, rules: Rules): StorageReport {
  const otherFiles = otherFilesIn(home)
  return db.reading(() => {
    const space = measureSpace(db)
    const kinds = {
      ...space.kinds,
      freePages: freeBytes(db),
      writeAheadLog: Math.max(0, databaseBytes(home) - usedBytes(db) - freeBytes(db)),
      otherFiles: sum(otherFiles.map(({ bytes }) => bytes)),
    }
    const projects = space.projects
      .map(({ project, ...own }) => ({ project, total: sum(Object.values(own)), ...own }))
      .sort((a, b) => b.total - a.total)
    const snapshots = boundOf(db, rules, kinds.snapshots)
    return { home: home.root, total: sum(Object.values(kinds)), kinds, projects, otherFiles, snapshots }
  })
}
