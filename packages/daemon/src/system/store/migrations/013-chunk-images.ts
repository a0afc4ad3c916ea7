export const chunkImages = `
  -- The images that were taken out of a chunk's records, each with its place among the bytes that are left.
  CREATE TABLE chunk_images (
    chunk    INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE,
    position INTEGER NOT NULL,
    blob     TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (chunk, position)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX chunk_images_by_blob ON chunk_images (blob);
`
