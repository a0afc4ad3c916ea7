/** Every failure that Handshake reports, with the HTTP status that carries it. Codes are stable. */
export const errorStatuses = {
  INVALID_REQUEST: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  TOO_LARGE: 413,
  CONFIRMATION_NEEDED: 400,
  CONFIG_INVALID: 500,
  SETTINGS_INVALID: 409,
  DAEMON_UNAVAILABLE: 503,
  DATABASE_TOO_NEW: 500,
  DATABASE_DAMAGED: 503,
  DISK_FULL: 507,
  AGENT_UNKNOWN: 400,
  AGENT_NOT_FOUND: 404,
  AGENT_FAILED: 502,
  SESSION_NOT_FOUND: 404,
  SESSION_AMBIGUOUS: 409,
  SESSION_EMPTY: 409,
  CHECKPOINT_NOT_FOUND: 404,
  CHECKPOINT_AMBIGUOUS: 409,
  PROJECT_AMBIGUOUS: 409,
  CONTEXT_CONFLICT: 409,
  CONTEXT_VERSION_UNKNOWN: 404,
  TOPIC_NOT_FOUND: 404,
  TOPIC_AMBIGUOUS: 409,
  MODE_UNKNOWN: 400,
  TEMPLATE_NOT_FOUND: 404,
  TEMPLATE_INVALID: 409,
  TEMPLATE_UNAPPROVED: 403,
  TOOL_INVALID: 409,
  MCP_UNSUPPORTED: 409,
  NO_SNAPSHOT: 409,
  REWIND_REFUSED: 409,
  REWIND_INTERRUPTED: 500,
  UNDO_REFUSED: 409,
  UNDO_FAILED: 502,
  DIRECTORY_NOT_FOUND: 404,
  NO_REPOSITORY: 409,
  READ_DENIED: 403,
  GIT_NOT_FOUND: 404,
  GIT_FAILED: 502,
  LANE_NOT_FOUND: 404,
  LANE_REFUSED: 409,
  MERGE_REFUSED: 409,
  MERGE_CONFLICT: 409,
  TMUX_NOT_FOUND: 404,
  TMUX_FAILED: 502,
  REMOTE_NOT_SET: 409,
  REMOTE_REFUSED: 409,
  REMOTE_KEY_WRONG: 409,
  REMOTE_FAILED: 502,
  BACKUP_FAILED: 409,
  EXPORT_FAILED: 409,
  IMPORT_REFUSED: 400,
  IMPORT_TOO_NEW: 400,
  IMPORT_INCOMPLETE: 409,
  SAVE_FAILED: 500,
  ERASE_FAILED: 500,
  SESSION_REFUSED: 403,
  INTERNAL: 500,
} as const

export type ErrorCode = keyof typeof errorStatuses

/** A failure with its cause (`message`) and the next step (`remedy`). */
export class HandshakeError extends Error {
  readonly code: ErrorCode
  readonly remedy: string

  constructor(code: ErrorCode, message: string, remedy: string, options?: ErrorOptions) {
    super(message, options)
    this.name = 'HandshakeError'
    this.code = code
    this.remedy = remedy
  }
}

export function diskFull(folder: string): HandshakeError {
  return new HandshakeError(
    'DISK_FULL',
    `The disk that holds ${folder} is full.`,
    'Free some space. What was saved is safe, and saving catches up by itself.',
  )
}

export function isErrorCode(code: unknown): code is ErrorCode {
  return typeof code === 'string' && Object.hasOwn(errorStatuses, code)
}

/** An error that another of Handshake's processes wrote as JSON. */
export function reviveError(value: unknown): HandshakeError | undefined {
  const { code, message, remedy }: Record<string, unknown> = Object(value)
  return isErrorCode(code) ? new HandshakeError(code, String(message), String(remedy)) : undefined
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `code` of a system, SQLite or Handshake error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

/** Runs a file operation for which a missing path is an ordinary answer. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation()
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}
