import { projectNamer } from '@handshake/core/project-names'
import type { Column } from './table.ts'

/** Projects with one folder name are told apart among `rows`. */
export function projectColumn<Row>(rows: Row[], projectOf: (row: Row) => string | null): Column<Row> {
  const nameOf = projectNamer(rows.map(projectOf))
  return { heading: 'PROJECT', text: (row) => nameOf(projectOf(row)) }
}
