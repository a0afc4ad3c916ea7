import { type Driver, PLATFORM } from './driver.ts'
import { familyDriver } from './opencode.ts'

const PACKAGE = `@kilocode/cli-${PLATFORM}`
const shared = familyDriver('kilo', { package: PACKAGE, version: '7.7.9', program: `${PACKAGE}/bin/kilo` })

export const kilo: Driver = {
  ...shared,
  configure: (place) => ({ ...shared.configure(place), KILO_TELEMETRY_LEVEL: 'off' }),
}
