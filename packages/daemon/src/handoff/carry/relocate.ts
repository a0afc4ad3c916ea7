import { escapeRegExp } from '../../model/text.ts'
import { mapStrings } from './values.ts'

/** A project that has moved, or has been built again elsewhere. */
export interface Relocation {
  /** Every place where it has been. */
  from: readonly string[]
  to: string
}

/** Rewrites the paths in a value, so that the next agent does not go on working in the old place. */
export function relocate<T>(value: T, { from, to }: Relocation): T {
  // The new place is tried first and kept, since it may lie inside the old one.
  const places = [...from, to].sort((a, b) => b.length - a.length).map(escapeRegExp)
  const pattern = new RegExp(`(?<![\\w.~-])(?:${places.join('|')})(?![\\w-]|\\.\\w)`, 'g')
  return mapStrings(value, (text, key) =>
    key !== 'data' && from.some((place) => text.includes(place)) ? text.replace(pattern, () => to) : text,
  )
}
