import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

export interface Usage {
  megabytes: number
  /** Without the pages of Node and its libraries, which it shares. Only Linux gives this and the peak. */
  ownMegabytes: number
  peakMegabytes: number
  cpuMilliseconds: number
}

export function usageOf(pid: number): Usage {
  return process.platform === 'linux' ? fromProc(pid) : fromPs(pid)
}

function fromProc(pid: number): Usage {
  const read = (name: string): string => readFileSync(`/proc/${pid}/${name}`, 'utf8')
  const status = read('status')
  const megabytes = (field: string): number => (Number(status.match(`${field}:\\s+(\\d+)`)?.[1]) * 1024) / 1e6
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => Number.parseInt(read(`task/${id}/schedstat`), 10))
  return {
    megabytes: megabytes('VmRSS'),
    ownMegabytes: megabytes('RssAnon'),
    peakMegabytes: megabytes('VmHWM'),
    cpuMilliseconds: threads.reduce((sum, nanoseconds) => sum + nanoseconds / 1e6, 0),
  }
}

function fromPs(pid: number): Usage {
  const output = execFileSync('ps', ['-o', 'rss=,time=', '-p', String(pid)], { encoding: 'utf8' })
  const [kibibytes, time = ''] = output.trim().split(/\s+/)
  return {
    megabytes: (Number(kibibytes) * 1024) / 1e6,
    ownMegabytes: Number.NaN,
    peakMegabytes: Number.NaN,
    cpuMilliseconds: time.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0) * 1000,
  }
}
