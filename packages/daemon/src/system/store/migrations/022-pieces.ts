export const pieces = `
  -- Parts of large files and of long file lists, each stored once. A node lists other pieces, all with lower ids.
  CREATE TABLE pieces (
    id     INTEGER PRIMARY KEY,
    kind   TEXT NOT NULL,
    digest BLOB NOT NULL,
    size   INTEGER NOT NULL,
    brotli BLOB NOT NULL,
    UNIQUE (digest, kind)
  ) STRICT;

  -- These two repeat what the pieces say, so that what is unused can be found.
  CREATE TABLE piece_links (
    parent INTEGER NOT NULL REFERENCES pieces ON DELETE CASCADE,
    child  INTEGER NOT NULL REFERENCES pieces,
    PRIMARY KEY (parent, child)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX piece_links_by_child ON piece_links (child);

  CREATE TABLE piece_blobs (
    piece  INTEGER NOT NULL REFERENCES pieces ON DELETE CASCADE,
    digest BLOB NOT NULL,
    PRIMARY KEY (piece, digest)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX piece_blobs_by_digest ON piece_blobs (digest);

  -- The top piece of each blob and snapshot whose own brotli is empty.
  CREATE TABLE blob_roots (
    hash  TEXT PRIMARY KEY REFERENCES blobs (hash) ON DELETE CASCADE,
    piece INTEGER NOT NULL REFERENCES pieces
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX blob_roots_by_piece ON blob_roots (piece);

  CREATE TABLE snapshot_roots (
    hash  TEXT PRIMARY KEY REFERENCES snapshots (hash) ON DELETE CASCADE,
    piece INTEGER NOT NULL REFERENCES pieces
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX snapshot_roots_by_piece ON snapshot_roots (piece);
`
