import type { Process } from '@handshake/core/processes'
import type { Database } from './database.ts'

export function bindProcess(db: Database, session: string, process: Process): void {
  db.run('INSERT OR REPLACE INTO processes (session, pid, started) VALUES (:session, :pid, :started)', {
    session,
    ...process,
  })
}

export function unbindProcess(db: Database, session: string): void {
  db.run('DELETE FROM processes WHERE session = ?', session)
}

export function processOf(db: Database, session: string): Process | undefined {
  return db.get('SELECT pid, started FROM processes WHERE session = ?', session)
}

export function boundProcesses(db: Database): (Process & { session: string })[] {
  return db.all('SELECT session, pid, started FROM processes')
}
