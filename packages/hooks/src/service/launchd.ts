import { join } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import { OWN_FILE_NOTICE } from '../install/installation.ts'
import type { Launch, Service } from './definition.ts'

const LABEL = 'dev.handshake.daemon'

export function launchd(env: Environment, launch: Launch): Service {
  const path = join(userHome(env), 'Library', 'LaunchAgents', `${LABEL}.plist`)
  const domain = `gui/${process.getuid?.()}`
  const job = `${domain}/${LABEL}`
  return {
    name: 'launchd',
    program: 'launchctl',
    file: { kind: 'own-file', path, purpose: 'launchd agent', content: propertyList(launch) },
    probe: ['print', domain],
    isEnabled: ['print', job],
    enable: [['bootstrap', domain, path]],
    start: [['kickstart', job]],
    disable: [['bootout', job]],
    stillUnloading: /Bootstrap failed: (5|37):/,
    forget: [],
  }
}

// launchd cannot tell one failing exit code from another, so restarting on failure would loop for as long as a daemon
// started on demand serves. It restarts after a crash only, and the next hook or command covers the rest.
function propertyList({ argv, variables }: Launch): string {
  const environment = Object.entries(variables).map(([name, value]) => `<key>${name}</key>${string(value)}`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${OWN_FILE_NOTICE} -->
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>
    ${argv.map(string).join('\n    ')}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${environment.join('\n    ')}
  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>Crashed</key><true/></dict>
</dict>
</plist>
`
}

function string(text: string): string {
  return `<string>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')}</string>`
}
