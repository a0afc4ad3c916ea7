import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { ZodError } from 'zod'
import { describeIssues } from '../../model/issues.ts'
import { GarbledValue } from '../../system/store/compression.ts'
import { databaseDamaged, isNoRoom } from '../../system/store/faults.ts'

export const MAX_BODY_MB = 64

/** Any failure as one from the catalogue. */
export function toFailure(error: unknown): HandshakeError {
  if (error instanceof HandshakeError) return error
  const invalid = (cause: string): HandshakeError =>
    new HandshakeError(
      'INVALID_REQUEST',
      `The request is not valid: ${cause}`,
      'Correct it and send it again. Nothing was changed.',
    )
  if (error instanceof ZodError) return invalid(describeIssues(error))
  if (error instanceof GarbledValue) return databaseDamaged()
  if (isNoRoom(error)) return new HandshakeError('DISK_FULL', 'The disk is full.', 'Free some space and try again.')
  const code = codeOf(error)
  if (code === 'FST_ERR_CTP_BODY_TOO_LARGE') {
    return new HandshakeError('TOO_LARGE', `The request is larger than ${MAX_BODY_MB} MB.`, 'Send it in several parts.')
  }
  if (code?.startsWith('FST_ERR_CTP_')) return invalid(messageOf(error))
  return new HandshakeError(
    'INTERNAL',
    `The daemon failed: ${messageOf(error)}`,
    'See `handshake daemon logs` and `handshake doctor`.',
  )
}
