import { existsSync, type FSWatcher, statSync, watch } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { watch as watchFiles } from 'chokidar'

/** Writes come in bursts. Looking this long after the first one also covers those that chokidar throttles away. */
const GATHER = 60

export interface Watched {
  files: string[]
  folders: string[]
}

export interface Watcher {
  /** Asks again what to watch. */
  refresh(): void
  close(): Promise<void>
}

export interface WatcherOptions {
  wanted(): Watched
  onChange(path: string): void
  onError(error: unknown): void
}

/**
 * Watches a few files with chokidar, and a few folders shallowly for new ones. Folders use fs.watch, because chokidar
 * would list the folder on every event and hold a watch for each file in it, and an agent's folder may hold thousands.
 * The files are looked at as the watch begins. What the folders hold by then is left to the sweep that follows.
 */
export function createWatcher({ wanted, onChange, onError: report }: WatcherOptions): Watcher {
  // Once watches run out, every refresh fails in the same way.
  const reported = new Set<string | undefined>()
  function onError(error: unknown): void {
    if (!reported.has(codeOf(error))) report(error)
    reported.add(codeOf(error))
  }

  const fileWatcher = watchFiles([], { ignoreInitial: true }).on('change', changed).on('error', onError)
  const folderWatchers = new Map<string, { inode: number; watcher: FSWatcher }>()
  const timers = new Map<string | symbol, NodeJS.Timeout>()
  const REFRESH = Symbol('refresh')
  let watched: Watched = { files: [], folders: [] }
  let begun = false
  let closed = false

  function soon(key: string | symbol, action: () => void): void {
    if (closed || timers.has(key)) return
    const timer = setTimeout(() => {
      timers.delete(key)
      try {
        action()
      } catch (error) {
        onError(error)
      }
    }, GATHER)
    timers.set(key, timer)
  }

  function changed(path: string): void {
    soon(path, () => onChange(path))
  }

  function watchFolder(folder: string, inode: number): void {
    const watcher = watch(folder, (event, name) => {
      const path = name ? join(folder, name) : folder
      const isWanted = watched.folders.includes(folder)
      if (isWanted) changed(path)
      const leadsOn = watched.folders.some((each) => (each + sep).startsWith(path + sep))
      if (event === 'rename' && (isWanted || leadsOn)) soon(REFRESH, refresh)
    })
    folderWatchers.set(folder, { inode, watcher: watcher.on('error', onError) })
    // Whatever appeared there before the watch began would otherwise wait for the sweep.
    if (begun && watched.folders.includes(folder)) changed(folder)
  }

  function refresh(): void {
    const before = watched
    const next = wanted()
    watched = { files: next.files.filter((file) => existsSync(file)), folders: next.folders }
    fileWatcher.unwatch(before.files.filter((file) => !watched.files.includes(file)))
    fileWatcher.add(watched.files.filter((file) => !before.files.includes(file)))

    // A folder that does not exist yet is awaited from its nearest ancestor that does.
    const inodes = new Map(watched.folders.map(nearestExisting).map((folder) => [folder, statSync(folder).ino]))
    for (const [folder, { inode, watcher }] of folderWatchers) {
      if (inodes.get(folder) === inode) continue
      watcher.close()
      folderWatchers.delete(folder)
    }
    for (const [folder, inode] of inodes) {
      try {
        if (!folderWatchers.has(folder)) watchFolder(folder, inode)
      } catch (error) {
        onError(error)
      }
    }
  }

  try {
    refresh()
  } catch (error) {
    onError(error)
  }
  begun = true
  for (const file of watched.files) changed(file)

  return {
    refresh: () => soon(REFRESH, refresh),
    async close() {
      closed = true
      for (const timer of timers.values()) clearTimeout(timer)
      for (const { watcher } of folderWatchers.values()) watcher.close()
      await fileWatcher.close()
    },
  }
}

function nearestExisting(folder: string): string {
  return existsSync(folder) ? folder : nearestExisting(dirname(folder))
}
