export const tokenSums = `
  -- The sums of \`tokens\` for each agent, so that a day's usage costs the same however many sessions it had.
  CREATE TABLE token_sums (
    agent       TEXT NOT NULL,
    quarter     INTEGER NOT NULL,
    input       REAL NOT NULL,
    output      REAL NOT NULL,
    cache_read  REAL NOT NULL,
    cache_write REAL NOT NULL,
    cost        REAL NOT NULL,
    PRIMARY KEY (agent, quarter)
  ) STRICT, WITHOUT ROWID;

  INSERT INTO token_sums
  SELECT agent, quarter, total(input), total(output), total(cache_read), total(cache_write), total(cost)
  FROM tokens CROSS JOIN sessions ON sessions.id = session
  WHERE input + output + cache_read + cache_write + cost > 0
  GROUP BY agent, quarter;

  -- A row of \`tokens\` is never updated.
  CREATE TRIGGER add_tokens AFTER INSERT ON tokens
  WHEN new.input + new.output + new.cache_read + new.cache_write + new.cost > 0
  BEGIN
    INSERT INTO token_sums
    SELECT agent, new.quarter, new.input, new.output, new.cache_read, new.cache_write, new.cost
    FROM sessions WHERE id = new.session
    ON CONFLICT DO UPDATE
    SET input = input + new.input, output = output + new.output, cache_read = cache_read + new.cache_read,
        cache_write = cache_write + new.cache_write, cost = cost + new.cost;
  END;

  CREATE TRIGGER subtract_tokens AFTER DELETE ON tokens
  BEGIN
    UPDATE token_sums
    SET input = input - old.input, output = output - old.output, cache_read = cache_read - old.cache_read,
        cache_write = cache_write - old.cache_write, cost = cost - old.cost
    WHERE agent = (SELECT agent FROM sessions WHERE id = old.session) AND quarter = old.quarter;
    DELETE FROM token_sums
    WHERE agent = (SELECT agent FROM sessions WHERE id = old.session) AND quarter = old.quarter
          AND input + output + cache_read + cache_write + cost <= 0;
  END;

  -- The cascade comes when the session's agent can no longer be looked up.
  CREATE TRIGGER delete_tokens_first BEFORE DELETE ON sessions
  BEGIN
    DELETE FROM tokens WHERE session = old.id;
  END;
`
