/** What was recorded in or below the path `was`, before the time `until`, is at `now`. */
export interface ProjectMove {
  was: string
  now: string
  until: number
}

function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`)
}

export function pathAfter(path: string, { was, now }: Pick<ProjectMove, 'was' | 'now'>): string {
  // The new place may lie inside the old one.
  const hasArrived = isWithin(now, was) && isWithin(path, now)
  return isWithin(path, was) && !hasArrived ? now + path.slice(was.length) : path
}

export function pathBefore(path: string, { was, now }: ProjectMove): string {
  return isWithin(path, now) ? was + path.slice(now.length) : path
}
