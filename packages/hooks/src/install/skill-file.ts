// Finds a name for the skill under which it hides nothing of the user's, or of the agent's.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { glance, unlessUnreadable } from '@handshake/core/user-file'
import { SKILL_NAMES, skillSource } from '../skill.ts'
import type { OwnFile } from './addition.ts'
import { OWN_FILE_MARK, type SkillPlaces } from './installation.ts'

const MAX_DEPTH = 4

export interface SkillPlan {
  /** None when every name is taken. */
  file: OwnFile | undefined
  /** Copies that an earlier setup left under another name. */
  retired: OwnFile[]
  notes: string[]
}

/** `all` holds every agent's places, since a skill installed for one can shadow a skill in another that reads its folder. */
export function planSkill(own: SkillPlaces, all: readonly SkillPlaces[]): SkillPlan {
  const readers = [own, ...all.filter(({ alsoReads }) => alsoReads.includes(own.folder))]
  const folders = new Set(readers.flatMap(({ folder, alsoReads }) => [folder, ...alsoReads]))
  const taken = new Set([
    ...[...folders].flatMap((folder) => skillsIn(folder, MAX_DEPTH)),
    ...readers.flatMap(({ commands = [] }) => commands.flatMap(commandsIn)),
    ...readers.flatMap(({ builtIn = [] }) => builtIn),
  ])
  const name = SKILL_NAMES.find((each) => !taken.has(each))
  const fileFor = (each: string): OwnFile => ({
    kind: 'own-file',
    path: join(own.folder, each, 'SKILL.md'),
    purpose: `${each} skill`,
    content: skillSource(each),
  })

  const outcome = name ? `Handshake's is called ${name}` : "Handshake's is left out, as its other name is taken too"
  return {
    file: name ? fileFor(name) : undefined,
    retired: SKILL_NAMES.filter((each) => each !== name)
      .map(fileFor)
      .filter(({ path }) => glance(path).includes(OWN_FILE_MARK)),
    notes:
      name === SKILL_NAMES[0] ? [] : [`There is already a skill or command called ${SKILL_NAMES[0]}, so ${outcome}.`],
  }
}

/** The names that other people's skills hold. Some agents go by a skill's folder, and some by its front matter. */
function skillsIn(folder: string, depth: number): string[] {
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name)
    if (!unlessUnreadable(() => statSync(path).isDirectory())) return [name]
    const text = glance(join(path, 'SKILL.md'))
    if (text.includes(OWN_FILE_MARK)) return []
    if (text !== '') return [name, /^name:\s*["']?([\w-]+)/m.exec(text)?.[1] ?? name]
    return namesIn(path).length === 0 ? [] : [name, ...(depth > 1 ? skillsIn(path, depth - 1) : [])]
  })
}

function commandsIn(folder: string): string[] {
  return namesIn(folder).map((name) => name.replace(/\.\w+$/, ''))
}

function namesIn(folder: string): string[] {
  return unlessUnreadable(() => readdirSync(folder)) ?? []
}
