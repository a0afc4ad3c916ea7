import { expect, test } from 'vitest'
import { widthOf } from '../terminal/width.ts'
import { layOut, type Menu } from './layout.ts'

const NOISE = `\x1b[2J\n\t${'漢字🙂'.repeat(8)}`
const matches = Array.from({ length: 40 }, (_, index) => `${index}${NOISE}`)
const menu: Menu<string> = {
  question: NOISE,
  verb: 'choose',
  identify: String,
  matching: () => matches,
  tally: String,
  row: (item) => [[item], [item]],
  detail: (item) => (Number.parseInt(item, 10) > 25 ? [[item]] : undefined),
  preview: () => matches.map((item) => [[item]]),
}

test('the focused row is on screen and nothing overflows, at any size', () => {
  for (const columns of [8, 21, 60]) {
    for (let rows = 1; rows <= 30; rows++) {
      const lines = layOut(menu, { query: NOISE, caret: 0, matches, focus: 27 }, { columns, rows }, (_, text) => text)
      expect(lines.length).toBeLessThanOrEqual(rows)
      expect(Math.max(...lines.map(widthOf))).toBeLessThan(columns)
      expect(lines.join('')).toContain('❯ 27')
      expect(lines.join('')).not.toMatch(/\p{Cc}/u)
    }
  }
})
