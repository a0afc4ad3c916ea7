import { randomBytes } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { Readable } from 'node:stream'
import { buffer, text } from 'node:stream/consumers'
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib'
import { Decrypter, Encrypter, generateHybridIdentity, identityToRecipient } from 'age-encryption'
import { expect, test } from 'vitest'
import { cleanEnvironment, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { cipherFor, generateKey } from './cipher.ts'
import { openClone } from './clone.ts'

const cipher = await cipherFor(await generateKey())

test('a file of several pieces comes back from a commit whole', async () => {
  const home = scratchFolder()
  const clone = await openClone(`${home}/remote.git`, cleanEnvironment(home))
  const plain = randomBytes(5_000_000)
  const commit = await clone.commit([{ name: 'large', ...(await clone.write(cipher.encrypt([plain]))) }])

  const files = await clone.filesOf(commit)
  expect(files.map(({ name }) => name)).toEqual(['large'])
  for (const file of files) expect(plain.equals(await buffer(cipher.decrypt(file.read())))).toBe(true)
})

test("age's own library reads what is written, and writes what is read, under either kind of key", async () => {
  const plain = randomBytes(100_000)
  for (const key of [await generateKey(), await generateKey(), await generateHybridIdentity()]) {
    const [ours, encrypter, decrypter] = [await cipherFor(key), new Encrypter(), new Decrypter()]
    encrypter.addRecipient(await identityToRecipient(await generateKey()))
    encrypter.addRecipient(await identityToRecipient(key))
    decrypter.addIdentity(key)
    const theirs = await decrypter.decrypt(await buffer(ours.encrypt([plain])))
    expect(plain.equals(brotliDecompressSync(theirs))).toBe(true)
    expect(plain.equals(await buffer(ours.decrypt([await encrypter.encrypt(brotliCompressSync(plain))])))).toBe(true)
  }
})

test('a key with one wrong character is refused', async () => {
  const key = await generateKey()
  await expect(cipherFor(`${key.slice(0, 30)}${key[30] === 'Q' ? 'P' : 'Q'}${key.slice(31)}`)).rejects.toThrow()
})

test('a blob that is lost or damaged costs only its own file', async () => {
  const home = scratchFolder()
  const clone = await openClone(`${home}/remote.git`, cleanEnvironment(home))
  const names = ['a', 'b', 'c', 'd']
  const written = await Promise.all(
    names.map(async (name) => ({ name, ...(await clone.write(Readable.from([Buffer.from(name.repeat(999))]))) })),
  )
  const commit = await clone.commit(written)
  const [, lost = '', damaged = ''] = written.map(({ pieces }) =>
    pieces.map(({ id = '' }) => `${home}/remote.git/objects/${id.slice(0, 2)}/${id.slice(2)}`).join(),
  )
  const start = readFileSync(damaged).subarray(0, 500)
  for (const path of [lost, damaged]) rmSync(path)
  writeFileSync(damaged, start)

  const read: string[] = []
  for (const file of await clone.filesOf(commit)) read.push(await text(file.read()).catch(() => 'failed'))
  expect(read).toEqual(['a'.repeat(999), 'failed', 'failed', 'd'.repeat(999)])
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
