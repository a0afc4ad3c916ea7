export interface Random {
  /** From 0 up to, but not including, 1. */
  next(): number
  between(least: number, most: number): number
  pick<T>(items: readonly T[]): T
  /** Favours early items, as word frequencies do (Zipf's law). */
  common<T>(items: readonly T[]): T
  /** Log-normal: mostly near the median, now and then far above it. */
  skewed(median: number, spread: number): number
  bytes(count: number, encoding: 'hex' | 'base64'): string
  uuid(): string
}

export function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b9) || 1
  function next(): number {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) / 2 ** 32
  }
  function bytes(count: number, encoding: 'hex' | 'base64'): string {
    const buffer = Buffer.allocUnsafe(count)
    for (let index = 0; index < count; index++) buffer[index] = next() * 256
    return buffer.toString(encoding)
  }
  const normal = (): number => Math.sqrt(-2 * Math.log(next())) * Math.cos(2 * Math.PI * next())
  return {
    next,
    bytes,
    between: (least, most) => least + Math.floor(next() * (most - least + 1)),
    pick: (items) => itemAt(items, next() * items.length),
    common: (items) => itemAt(items, (items.length + 1) ** next() - 1),
    skewed: (median, spread) => Math.ceil(median * Math.exp(spread * normal())),
    uuid: () => bytes(15, 'hex').replace(/(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-8$4-'),
  }
}

function itemAt<T>(items: readonly T[], position: number): T {
  const item = items[Math.floor(position)]
  if (item === undefined) throw new RangeError('Nothing to pick from.')
  return item
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index))
}
