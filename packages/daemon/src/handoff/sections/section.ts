import type { Handoff } from '../handoff.ts'
import type { Scale } from '../markdown.ts'

export interface Section {
  heading: string
  /** Empty when there is nothing to say. */
  body(handoff: Handoff, scale: Scale): string
}
