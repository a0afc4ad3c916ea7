// age's X25519 recipient (https://age-encryption.org/v1) on node:crypto. The library's own goes through WebCrypto, which
// parses a private key anew for each multiplication: more work than all the rest of a small file.
import {
  createCipheriv,
  createDecipheriv,
  createPrivateKey,
  createPublicKey,
  diffieHellman,
  generateKeyPairSync,
  hkdfSync,
  type KeyObject,
} from 'node:crypto'
import type { Identity, Recipient } from 'age-encryption'

const PREFIX = 'AGE-SECRET-KEY-1'
const BECH32 = 'QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L'
const TYPE = 'X25519'
const PKCS8_PREFIX = Buffer.from('302e020100300506032b656e04220420', 'hex')
const BASE_POINT = Buffer.alloc(32).fill(9, 0, 1)
const FILE_KEY_BYTES = 16
const TAG = { authTagLength: 16 }
/** A wrapping key is used once. */
const NONCE = Buffer.alloc(12)

export function isX25519(key: string): boolean {
  return key.startsWith(PREFIX)
}

/** Wraps file keys for an identity, and unwraps them. The library must have checked the identity. */
export function x25519Party(identity: string): Identity & Recipient {
  const key = Buffer.concat([PKCS8_PREFIX, secretOf(identity)])
  const secret = createPrivateKey({ key, format: 'der', type: 'pkcs8' })
  const recipient = multiply(secret, BASE_POINT)
  const wrappingKey = (shared: Buffer, share: Uint8Array): Buffer =>
    Buffer.from(hkdfSync('sha256', shared, Buffer.concat([share, recipient]), `age-encryption.org/v1/${TYPE}`, 32))

  return {
    wrapFileKey(fileKey) {
      const ephemeral = generateKeyPairSync('x25519').privateKey
      const share = multiply(ephemeral, BASE_POINT)
      const cipher = createCipheriv('chacha20-poly1305', wrappingKey(multiply(ephemeral, recipient), share), NONCE, TAG)
      const body = Buffer.concat([cipher.update(fileKey), cipher.final(), cipher.getAuthTag()])
      return [{ args: [TYPE, unpadded(share)], body }]
    },
    unwrapFileKey(stanzas) {
      for (const { args, body } of stanzas.filter(({ args }) => args[0] === TYPE)) {
        const share = Buffer.from(args[1] ?? '', 'base64')
        const isShare = share.length === 32 && args.length === 2 && args[1] === unpadded(share)
        if (!isShare || body.length !== FILE_KEY_BYTES + TAG.authTagLength) throw new Error('invalid X25519 stanza')
        const fileKey = unwrapped(body, wrappingKey(multiply(secret, share), share))
        if (fileKey) return fileKey
      }
      return null
    },
  }
}

/** The first 32 bytes that follow the prefix, five bits to a character. */
function secretOf(identity: string): Buffer {
  const bits = Array.from(identity.slice(PREFIX.length), (sign) => BECH32.indexOf(sign).toString(2).padStart(5, '0'))
  return Buffer.from(
    bits
      .join('')
      .match(/.{8}/g)
      ?.slice(0, 32)
      .map((byte) => Number.parseInt(byte, 2)) ?? [],
  )
}

function unpadded(bytes: Buffer): string {
  return bytes.toString('base64').replace(/=+$/, '')
}

/** It throws for a point of low order, as age demands. */
function multiply(privateKey: KeyObject, point: Uint8Array): Buffer {
  const key = { kty: 'OKP', crv: TYPE, x: Buffer.from(point).toString('base64url') }
  return diffieHellman({ privateKey, publicKey: createPublicKey({ key, format: 'jwk' }) })
}

/** Nothing if it was wrapped for someone else. */
function unwrapped(body: Uint8Array, key: Buffer): Buffer | undefined {
  const decipher = createDecipheriv('chacha20-poly1305', key, NONCE, TAG).setAuthTag(body.subarray(FILE_KEY_BYTES))
  try {
    return Buffer.concat([decipher.update(body.subarray(0, FILE_KEY_BYTES)), decipher.final()])
  } catch {
    return undefined
  }
}
