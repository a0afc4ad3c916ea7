import { join } from 'node:path'
import { userHome } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import { extensionSource } from './extension.ts'
import { agentFolder } from './settings.ts'

export const installer: Installer = (context) => {
  const folder = agentFolder(context.env)
  const path = join(folder, 'extensions', 'handshake.js')
  return {
    folder,
    additions: [{ kind: 'own-file', path, purpose: 'extension', content: extensionSource(path, context) }],
    skills: { folder: join(folder, 'skills'), alsoReads: [join(userHome(context.env), '.agents', 'skills')] },
  }
}
