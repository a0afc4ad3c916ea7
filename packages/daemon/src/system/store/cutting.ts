// Where a cut falls depends on what is next to it and not on its offset, so an edit changes only the part that it is in.
import { crc32 } from 'node:zlib'
import { Hasher } from 'gearhash-jit'

const SHORTEST = 2048
/** As in FastCDC, a cut is first unlikely and then likely. The longest piece still fits one page of the database. */
const STRETCHES = [
  { upTo: 6144, mask: 0xffe0_0000_0000_0000n },
  { upTo: 8000, mask: 0xff00_0000_0000_0000n },
]
/** How many bytes the rolling hash depends on. */
const WINDOW = 64

const GROUP = { fewest: 4, odds: 6, most: 18 }

/** Pieces of about 4 KB. */
export function* cutBytes(content: Uint8Array): Generator<Uint8Array> {
  const stretches = STRETCHES.map(({ upTo, mask }) => ({ upTo, hasher: new Hasher(mask) }))

  function firstCut(bytes: Uint8Array): number {
    let from = SHORTEST
    for (const { upTo, hasher } of stretches) {
      hasher.resetHash()
      // A match before the window has filled would depend on where the search began.
      for (let at = from - WINDOW; ; ) {
        const found = hasher.nextMatch(bytes.subarray(at, upTo))
        if (found < 0) break
        at += found
        if (at > from) return at
      }
      from = upTo
    }
    return from
  }

  for (let rest = content; rest.length > 0; ) {
    const cut = firstCut(rest)
    yield rest.subarray(0, cut)
    rest = rest.subarray(cut)
  }
}

/** Groups of about eight. */
export function* cutList<Item>(items: readonly Item[], nameOf: (item: Item) => string): Generator<Item[]> {
  let group: Item[] = []
  for (const item of items) {
    group.push(item)
    if (group.length < GROUP.fewest || (group.length < GROUP.most && crc32(nameOf(item)) % GROUP.odds !== 0)) continue
    yield group
    group = []
  }
  if (group.length > 0) yield group
}
