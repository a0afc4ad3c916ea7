import { join } from 'node:path'
import { ALREADY_RUNNING } from '@handshake/core/daemon-process'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { OWN_FILE_NOTICE } from '../install/installation.ts'
import type { Launch, Service } from './definition.ts'

const UNIT = 'handshake.service'

export function systemd(env: Environment, launch: Launch): Service {
  const path = join(folderFrom(env, 'XDG_CONFIG_HOME', '.config'), 'systemd', 'user', UNIT)
  const reload = ['--user', 'daemon-reload']
  return {
    name: 'systemd',
    program: 'systemctl',
    file: { kind: 'own-file', path, purpose: 'systemd user unit', content: unit(launch) },
    probe: ['--user', 'show-environment'],
    isEnabled: ['--user', 'is-enabled', UNIT],
    enable: [reload, ['--user', 'enable', UNIT]],
    start: [['--user', 'restart', UNIT]],
    disable: [['--user', 'disable', '--now', UNIT]],
    forget: [reload],
  }
}

function unit({ argv, variables }: Launch): string {
  // systemd expands `$` in a command's arguments, but not in its program or in Environment=.
  const command = argv.map((word, index) => quote(index === 0 ? word : word.split('$').join('$$')))
  const environment = Object.entries(variables).map(([name, value]) => quote(`${name}=${value}`))
  return `# ${OWN_FILE_NOTICE}
[Unit]
Description=Handshake, which saves AI coding sessions
StartLimitIntervalSec=120
StartLimitBurst=10

[Service]
ExecStart=${command.join(' ')}
Environment=${environment.join(' ')}
Restart=on-failure
RestartSec=5
# A daemon that was started on demand is already serving.
SuccessExitStatus=${ALREADY_RUNNING}

[Install]
WantedBy=default.target
`
}

function quote(word: string): string {
  return JSON.stringify(word).replaceAll('%', '%%')
}
