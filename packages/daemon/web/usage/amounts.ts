const EXACT = new Intl.NumberFormat('en')
const ROUNDED = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export function exact(amount: number): string {
  return EXACT.format(amount)
}

export function rounded(amount: number): string {
  return ROUNDED.format(amount)
}

/** Never 0% or 100% for what is neither. */
export function shareOf(part: number, whole: number): string {
  const percent = Math.round((100 * part) / (whole || 1))
  return percent === 0 && part > 0 ? '<1%' : percent === 100 && part < whole ? '>99%' : `${percent}%`
}

/** Round whole numbers from 0 to at least `most`, six at most. */
export function ticksUpTo(most: number): number[] {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)))
  const step = [1, 2, 5].map((times) => times * power).find((each) => each * 5 >= most) ?? 10 * power
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, at) => at * step)
}
