/** A text that an agent gives its model beside the conversation. */
export interface Guidance {
  /** A file of standing rules, a skill in use, or a file that the user mentioned. */
  kind: 'instructions' | 'skill' | 'file'
  /** A file's path, or a skill's name. A record may leave that empty, for the command in the prompt before it. */
  name: string
  text: string
}

/** What a restore made of one. */
export interface CarriedGuidance extends Omit<Guidance, 'text'> {
  carried: 'whole' | 'shortened' | 'no'
}
