export const compactAgain = `
  -- From here on, compaction writes values that earlier versions cannot read, and that take less room.
  DELETE FROM compacted;
`
