/** A link to a stop. Several can have one address, so they are counted. */
interface Row {
  href: string | null
  nth: number
  /** Its distance from the window's top. */
  top: number
}

/** The scroll and the focus. Rows come and go, so the scroll is also told by a row's place in the window. */
export interface Position {
  scroll: number
  anchor?: Row
  focus?: Row
}

export function measurePosition(): Position {
  const all = rows()
  const focused = all.find((row) => row === document.activeElement)
  const anchor = scrollY > 0 ? (focused && isInView(focused) ? focused : all.find(isInView)) : undefined
  return {
    scroll: scrollY,
    anchor: anchor && nameOf(anchor),
    focus: focused && nameOf(focused),
  }
}

export function takePosition({ scroll, anchor, focus }: Position): void {
  const row = anchor && find(anchor)
  scrollTo(0, row ? scrollY + row.getBoundingClientRect().top - anchor.top : scroll)
  if (focus && !document.activeElement?.matches('input')) (find(focus) ?? rowAt(focus))?.focus({ preventScroll: true })
}

function rows(): HTMLElement[] {
  return [...document.querySelectorAll<HTMLElement>('a[data-stop]')]
}

function rowsTo(href: Row['href']): HTMLElement[] {
  return rows().filter((row) => row.getAttribute('href') === href)
}

function nameOf(row: HTMLElement): Row {
  const href = row.getAttribute('href')
  return { href, nth: rowsTo(href).indexOf(row), top: row.getBoundingClientRect().top }
}

function find({ href, nth }: Row): HTMLElement | undefined {
  return rowsTo(href)[nth]
}

/** The row that has the place of one that was archived, forgotten or carried on. */
function rowAt({ top }: Row): HTMLElement | undefined {
  return rows().findLast((row) => row.getBoundingClientRect().top <= top + 1)
}

function isInView(row: HTMLElement): boolean {
  const { top } = row.getBoundingClientRect()
  return top > 0 && top < innerHeight
}
