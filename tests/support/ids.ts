import { seeded } from '../../bench/history/random.ts'

/** One seeded sequence for each test file. A test's ids depend on the draws before it, so they change when it runs alone. */
export const { uuid } = seeded(-3)
