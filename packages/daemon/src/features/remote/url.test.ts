import { expect, test } from 'vitest'
import { checkedUrl, withoutCredentials } from './url.ts'

const check = (url: string) => checkedUrl(url, '/work', { HOME: '/home/me' })

test.each(['git@example.com:me/s.git', 'box:s.git', 'ssh://me@example.com:22/s', 'https://example.com/s', '/srv/s'])(
  '%s is accepted as it is',
  (url) => expect(check(url)).toBe(url),
)

test('a path means the same wherever the daemon runs', () => {
  expect(['../s.git', '~/s.git'].map(check)).toEqual(['/s.git', '/home/me/s.git'])
})

test.each(['ext::true', 'fd::3', '--upload-pack=true', 'ssh://-v/s', 'ssh://me@-v/s', 'odd://s', 'box:-v', 'a\nb', ''])(
  '%j, which git could take for a program or an option, is refused',
  (url) => expect(() => check(url)).toThrow('not a git URL'),
)

test('a token in a URL is not shown', () => {
  expect(withoutCredentials("'https://me:p@ss@example.com/s' failed")).toBe("'https://example.com/s' failed")
})
