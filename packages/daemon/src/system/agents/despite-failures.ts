/** All that each item gives. The first failure is thrown only at the end, so that one bad file hides no other. */
export function* despiteFailures<Item, Result>(
  items: Iterable<Item>,
  read: (item: Item) => Iterable<Result>,
): Generator<Result> {
  let failure: unknown
  for (const item of items) {
    try {
      yield* read(item)
    } catch (error) {
      failure ??= error
    }
  }
  if (failure) throw failure
}
