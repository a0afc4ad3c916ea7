export const FILE_MODE = 0o100644
export const EXECUTABLE_MODE = 0o100755
export const LINK_MODE = 0o120000
export const SUBMODULE_MODE = 0o160000

/** The mode that git records for a file with these permission bits. */
export function modeInGit(permissions: number): number {
  return permissions & 0o100 ? EXECUTABLE_MODE : FILE_MODE
}
