// The launcher runs this with each Node that it finds, once its own has gone. Only one that can run the daemon succeeds.
import { locateHome } from '@handshake/core/home'
import { writeLauncher } from '@handshake/hooks/launcher/launcher'
import Database from 'better-sqlite3'

const OLDEST_NODE = '20.19'

if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) process.exit(1)
// SQLite's binding may have been compiled for another major version of Node.
new Database(':memory:').close()
writeLauncher(locateHome(process.env))
