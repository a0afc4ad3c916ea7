/**
 * Gives each item with its outcome, in order, and has the next one's work under way meanwhile. So one file is parsed or
 * redacted while another waits for the thread pool or for git. No work outlasts the loop.
 */
export async function* ahead<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): AsyncGenerator<[Item, Promise<Result>]> {
  const started: [Item, Promise<Result>][] = []
  let ended: Promise<unknown> = Promise.resolve()
  try {
    for (const item of items) {
      const result = work(item)
      ended = Promise.allSettled([ended, result]).then(() => {})
      started.push([item, result])
      yield* started.splice(0, started.length - 1)
    }
    yield* started
  } finally {
    await ended
  }
}
