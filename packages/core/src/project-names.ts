export type ProjectNamer = (project: string | null) => string

/** Names a project by its folder, with as many of the folders above it as tell it from the other `projects`. */
export function projectNamer(projects: Iterable<string | null>): ProjectNamer {
  const known = new Set(projects)
  const sharers = new Map<string, number>()
  for (const project of known)
    for (const ending of endingsOf(project ?? '')) sharers.set(ending, (sharers.get(ending) ?? 0) + 1)
  return (project) => {
    const own = known.has(project) ? 1 : 0
    return endingsOf(project ?? '').find((ending) => (sharers.get(ending) ?? 0) === own) ?? project ?? ''
  }
}

/** The shortest first: "app", then "work/app". */
function endingsOf(path: string): string[] {
  const folders = path.split('/').filter(Boolean)
  return folders.map((_, at) => folders.slice(-1 - at).join('/'))
}
