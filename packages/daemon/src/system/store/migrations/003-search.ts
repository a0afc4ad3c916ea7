export const search = `
  -- The words of each message, under its id. The text itself is not kept a second time.
  CREATE VIRTUAL TABLE search_index USING fts5 (
    said, done,
    content = '', contentless_delete = 1, tokenize = 'ascii'
  );
  -- Every save adds a segment. Merging sixteen at a time rewrites each word half as often as the default four.
  INSERT INTO search_index (search_index, rank) VALUES ('automerge', 16), ('crisismerge', 32);

  -- A carried message is found where it was first said.
  CREATE TRIGGER unindex_carried AFTER UPDATE OF carried ON messages WHEN new.carried > old.carried
  BEGIN
    DELETE FROM search_index WHERE rowid = new.id;
  END;
`
