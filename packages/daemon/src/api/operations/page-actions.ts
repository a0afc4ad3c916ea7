import type { Api } from './index.ts'

/** A browser that has signed in may call these, and every GET. The other operations need the token. */
export const pageActions = [
  'restore',
  'start-lane',
  'rewind',
  'rename',
  'pin',
  'archive',
  'forget-sessions',
] as const satisfies (keyof Api)[]

export type PageAction = (typeof pageActions)[number]
