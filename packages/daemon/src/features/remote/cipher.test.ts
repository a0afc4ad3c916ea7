import { randomBytes } from 'node:crypto'
import { buffer } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { cleanEnvironment, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { cipherFor, generateKey } from './cipher.ts'
import { openClone } from './clone.ts'

const cipher = await cipherFor(await generateKey())

test('a file of several pieces comes back from a commit whole', async () => {
  const home = scratchFolder()
  const clone = await openClone(`${home}/remote.git`, cleanEnvironment(home))
  const plain = randomBytes(5_000_000)
  const commit = await clone.commit([await clone.write('large', cipher.encrypt([plain]))])

  const files = await clone.filesOf(commit)
  expect(files.map(({ pieces }) => pieces.length)).toEqual([2])
  for (const file of files) expect(plain.equals(await buffer(cipher.decrypt(clone.read(file))))).toBe(true)
})

test('a cut file, or one under another key, is an error and not a shorter text', async () => {
  const encrypted = await buffer(cipher.encrypt([randomBytes(200_000)]))
  await expect(buffer(cipher.decrypt([encrypted.subarray(0, 150_000)]))).rejects.toThrow()
  await expect(buffer((await cipherFor(await generateKey())).decrypt([encrypted]))).rejects.toThrow()
})

test('a source that fails midway fails the encryption', async () => {
  async function* failing() {
    yield Buffer.from('a start')
    throw new Error('the source broke')
  }
  await expect(buffer(cipher.encrypt(failing()))).rejects.toThrow('the source broke')
})
