/** `npm run test:long` sets this, and then vitest.config.ts runs only the test files that import this module. */
export const IS_LONG_RUN = process.env.HANDSHAKE_TEST_LONG === '1'

/** How much to do of what is long by repetition: a slice as a rule, and all of it in `npm run test:long`. */
export const sliced = <T>({ slice, full }: { slice: T; full: T }): T => (IS_LONG_RUN ? full : slice)
