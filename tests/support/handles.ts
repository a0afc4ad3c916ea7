import { readdirSync, readFileSync } from 'node:fs'
import { unlessMissing } from '../../packages/core/src/errors.ts'

/** A process's open files and watches. Only Linux tells. */
export function handlesOf(pid: number): { descriptors: number; watches: number } {
  if (process.platform !== 'linux') return { descriptors: Number.NaN, watches: Number.NaN }
  const folder = `/proc/${pid}/fdinfo`
  const descriptors = readdirSync(folder).flatMap(
    (fd) => unlessMissing(() => readFileSync(`${folder}/${fd}`, 'utf8')) ?? [],
  )
  return { descriptors: descriptors.length, watches: descriptors.join('').match(/^inotify /gm)?.length ?? 0 }
}
