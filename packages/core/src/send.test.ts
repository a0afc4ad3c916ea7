import { createServer } from 'node:net'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { send } from './send.ts'

/** A server that answers in these pieces, and then closes the connection or keeps it. */
async function answering(pieces: (string | Buffer)[], { closes = true } = {}) {
  const server = createServer((socket) => {
    onTestFinished(() => void socket.destroy())
    socket.setNoDelay().on('error', () => socket.destroy())
    socket.once('data', async () => {
      for (const piece of pieces) await new Promise((resolve) => socket.write(piece, resolve)).then(() => nextTurn())
      if (closes) socket.end()
    })
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return `http://127.0.0.1:${server.address().port}/`
}

const WHOLE = 'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\ncafé'

test('an answer that comes a byte at a time is whole before its connection closes', async () => {
  const bytes = [...Buffer.from(WHOLE)].map((byte) => Buffer.of(byte))
  const { status, headers, body } = await send(await answering(bytes, { closes: false })).answer
  expect([status, headers.get('content-length'), body.toString()]).toEqual([200, '5', 'café'])
})

test('an answer without a length ends with its connection, or at once if it has no content', async () => {
  const unmeasured = await send(await answering(['HTTP/1.0 200 OK\r\n\r\nso', 'me'])).answer
  const empty = await send(await answering(['HTTP/1.1 204 No Content\r\n\r\n'], { closes: false })).answer
  expect([unmeasured.body.toString(), empty.status, empty.body.length]).toEqual(['some', 204, 0])
})

test.each([
  ['cut short', WHOLE.slice(0, -1)],
  ['longer than it says', `${WHOLE}!`],
  ['only half a head', 'HTTP/1.1 200 OK\r\n'],
  ['not HTTP', 'SSH-2.0\r\ncontent-length: 0\r\n\r\n'],
  ['over the limit', `HTTP/1.1 200 OK\r\ncontent-length: 100\r\n\r\n${'x'.repeat(100)}`],
])('an answer that is %s is none', async (_, text) => {
  const { answer } = send(await answering([text]), { maxBytes: 100 })
  await expect(answer).rejects.toMatchObject({ code: 'DAEMON_UNAVAILABLE' })
})
