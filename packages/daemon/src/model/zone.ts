import { HandshakeError } from '@handshake/core/errors'
import { oneLine } from './text.ts'

/** Where the asker is. With neither, that is the daemon's own zone. */
export interface Zone {
  /** An IANA name. */
  timeZone?: string
  /** In minutes east of UTC, at present. */
  utcOffset?: number
}

/** Minutes east of UTC at a time. */
type Offsets = (time: number) => number

const ownOffset: Offsets = (time) => -new Date(time).getTimezoneOffset()

/** An offset says nothing of summer time, so it is only used where no zone is named and the daemon's own differs. */
export function offsetsOf({ timeZone, utcOffset }: Zone): Offsets {
  const named = timeZone === undefined ? undefined : offsetsIn(timeZone)
  if (named) return named
  if (timeZone !== undefined && utcOffset === undefined) {
    const cause = `No time zone is named "${oneLine(timeZone, 60)}".`
    throw new HandshakeError('INVALID_REQUEST', cause, 'Give one such as Europe/Berlin, or a `utcOffset`.')
  }
  return utcOffset === undefined || utcOffset === ownOffset(Date.now()) ? ownOffset : () => utcOffset
}

function offsetsIn(timeZone: string): Offsets | undefined {
  try {
    const { format } = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
    return (time) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format(time)) ?? []
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
    }
  } catch (error) {
    if (error instanceof RangeError) return undefined
    throw error
  }
}
