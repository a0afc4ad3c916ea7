import { seeded } from '../../bench/history/random.ts'

/** New at each call, and the same in every run of a test file, so that no test passes or fails by the luck of its ids. */
export const { uuid } = seeded(-3)
