/** A link to a stop. Several can have one address, so they are counted. */
interface Row {
  href: string | null
  nth: number
}

/** The scroll and the focus. Rows come and go, so the scroll is also told by a row's distance from the window's top. */
export interface Position {
  scroll: number
  anchor?: Row & { top: number }
  focus?: Row
}

export function measurePosition(): Position {
  const all = rows()
  const focused = all.find((row) => row === document.activeElement)
  const anchor = scrollY > 0 ? (focused && isInView(focused) ? focused : all.find(isInView)) : undefined
  return {
    scroll: scrollY,
    anchor: anchor && { ...nameOf(anchor), top: anchor.getBoundingClientRect().top },
    focus: focused && nameOf(focused),
  }
}

export function takePosition({ scroll, anchor, focus }: Position): void {
  const row = anchor && find(anchor)
  scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - anchor.top : scroll)
  if (focus && !document.activeElement?.matches('input')) find(focus)?.focus({ preventScroll: true })
}

function rows(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('a[data-stop]')]
}

function rowsTo(href: Row['href']): HTMLElement[] {
  return rows().filter((row) => row.getAttribute('href') === href)
}

function nameOf(row: HTMLElement): Row {
  const href = row.getAttribute('href')
  return { href, nth: rowsTo(href).indexOf(row) }
}

function find({ href, nth }: Row): HTMLElement | undefined {
  return rowsTo(href)[nth]
}

function isInView(row: HTMLElement): boolean {
  const { top } = row.getBoundingClientRect()
  return top > 0 && top < innerHeight
}
