import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { isShallow, jsonIn } from '../../../model/json.ts'

export const Json = z.record(z.string(), z.unknown())
export type Json = z.infer<typeof Json>

/** The object in some JSON text. Anything else is kept as `damaged`, for the reader to count. */
export function objectIn(text: string): Json {
  const value = jsonIn(text)
  return isObject(value) && isShallow(value) ? value : { damaged: text }
}
