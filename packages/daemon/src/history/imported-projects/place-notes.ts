import { isAbsolute } from 'node:path'
import { likeness, type Origin } from '../../model/identity.ts'
import { projectOf } from '../../system/git/project.ts'
import { notePlaces, projectsWithNotes, putNotePlace } from '../../system/store/note-places.ts'
import { clonesOf, type FinderNeeds, originOf } from './origin.ts'

/** A project as another machine names it. */
export interface ForeignProject {
  machine: string
  path: string
  origin?: Origin | null
}

/**
 * The project that another machine's notes are kept under here: its clone, or else `MACHINE:PATH`, which no folder is.
 * Nothing for one that has neither a remote nor a commit to be known by.
 */
export async function placeNotes(needs: FinderNeeds, project: ForeignProject): Promise<string | undefined> {
  const { db } = needs
  const { origin } = project
  if (!origin || likeness(origin, origin) === 0) return undefined
  const places = notePlaces(db)
  const isSame = (other: Origin): boolean => likeness(other, origin) >= Math.min(2, likeness(origin, origin))
  const known = places.find((place) => place.origin.root === origin.root && likeness(place.origin, origin) > 0)
  const place = known ?? places.find((each) => !each.found && isSame(each.origin))
  let name = place?.name ?? nameElsewhere(project)
  // Another repository has been at that path.
  while (!place && places.some((each) => each.name === name)) name += '+'

  const found = await cloneOf(needs, origin, place?.found)
  await db.lock.whenFree(() => putNotePlace(db, { name, origin, found }))
  return found ?? name
}

export function nameElsewhere({ machine, path }: ForeignProject): string {
  return `${machine.replaceAll('/', '-')}:${path}`
}

/** A clone may have notes of its own and no session. */
async function cloneOf(needs: FinderNeeds, origin: Origin, last: string | null | undefined): Promise<string | null> {
  const worked = await clonesOf(needs, origin, last ? [last] : [])
  const clones =
    worked.length > 0 ? worked : await clonesOf(needs, origin, projectsWithNotes(needs.db).filter(isAbsolute))
  const [only, ...others] = clones
  return only && others.length === 0 ? projectOf(only) : null
}

/** Makes the notes from other machines that have no project yet this directory's, if it is a clone of theirs. */
export async function adoptNotes(needs: FinderNeeds, directory: string): Promise<void> {
  const { db } = needs
  const waiting = notePlaces(db, 'unfound')
  const here = waiting.length > 0 ? await originOf(needs, directory) : null
  for (const place of waiting) {
    if (here && likeness(here, place.origin) > 0)
      await db.lock.whenFree(() => putNotePlace(db, { ...place, found: projectOf(here.root) }))
  }
}
