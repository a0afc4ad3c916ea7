import type { Scale } from '../../model/markdown.ts'
import type { Handoff } from '../handoff.ts'

export interface Section {
  heading: string
  /** Empty when there is nothing to say. */
  body(handoff: Handoff, scale: Scale): string
}
