import type { Scale } from '../../model/markdown.ts'
import type { Handoff } from '../handoff.ts'

export interface Section {
  heading: string | ((body: string) => string)
  /** Empty when there is nothing to say, or nothing that the text `above` it has not said. */
  body(handoff: Handoff, scale: Scale, above: string): string
}
