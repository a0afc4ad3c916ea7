export const forgotten = `
  -- Sessions that must not be saved again. Until one is erased, its bytes may still lie in the file's unused space.
  CREATE TABLE forgotten (
    agent     TEXT NOT NULL,
    native_id TEXT NOT NULL,
    erased    INTEGER NOT NULL,
    PRIMARY KEY (agent, native_id)
  ) STRICT, WITHOUT ROWID;
`
