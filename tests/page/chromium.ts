import { type Browser, chromium } from 'playwright-core'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { cleanEnvironment } from '../support/scratch.ts'

export const NO_CHROMIUM = 'There is no `chromium` on PATH. Install it to test the page.'

// Without these Chromium calls Google's hosts at every start.
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic']

const MACOS_CHROME = { PATH: '/Applications/Google Chrome.app/Contents/MacOS' }

export const findChromium = (): string | undefined =>
  findExecutable('chromium', process.env) ?? findExecutable('Google Chrome', MACOS_CHROME)

export function launchChromium(home: string): Promise<Browser> {
  const executablePath = findChromium()
  if (!executablePath) throw new Error(NO_CHROMIUM)
  // Debian's `chromium` is a shell script that calls the system's programs.
  const env = { ...cleanEnvironment(home), PATH: '/usr/bin:/bin' }
  return chromium.launch({ executablePath, env, args: [...QUIET, '--no-first-run', '--disable-gpu'] })
}
