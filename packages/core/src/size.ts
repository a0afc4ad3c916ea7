/** Such as "12 KB" or "1.3 GB", in powers of 1,000. */
export function sizeWords(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB']
  const power = units.findLastIndex((_, index) => index === 0 || bytes >= 0.9995 * 1000 ** index)
  const amount = bytes / 1000 ** power
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${units[power]}`
}
