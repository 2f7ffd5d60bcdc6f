-- One text serves SQLite and PostgreSQL. Times are seconds since 1970.

-- One row. Every change begins by updating it, which puts the changes of all processes in one order.
CREATE TABLE arena (games BIGINT NOT NULL);
INSERT INTO arena VALUES (0);

-- The id is GitHub's.
CREATE TABLE accounts (id BIGINT PRIMARY KEY, login TEXT NOT NULL);

CREATE TABLE sessions (
  hash TEXT PRIMARY KEY,
  account BIGINT NOT NULL REFERENCES accounts (id),
  expires BIGINT NOT NULL
);

CREATE TABLE bots (
  id BIGINT PRIMARY KEY,
  name TEXT NOT NULL,
  name_key TEXT NOT NULL UNIQUE,
  account BIGINT REFERENCES accounts (id),
  players BIGINT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('pending', 'active', 'retired', 'house')),
  token_hash TEXT NOT NULL,
  -- Why the last validation failed.
  note TEXT NOT NULL DEFAULT '',
  played_at BIGINT,
  mu DOUBLE PRECISION NOT NULL,
  sigma DOUBLE PRECISION NOT NULL,
  games BIGINT NOT NULL DEFAULT 0,
  firsts BIGINT NOT NULL DEFAULT 0,
  seconds BIGINT NOT NULL DEFAULT 0,
  thirds BIGINT NOT NULL DEFAULT 0,
  fourths BIGINT NOT NULL DEFAULT 0,
  rounds BIGINT NOT NULL DEFAULT 0,
  wins BIGINT NOT NULL DEFAULT 0,
  deal_ins BIGINT NOT NULL DEFAULT 0,
  riichis BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX bots_by_token ON bots (token_hash);
CREATE INDEX bots_by_account ON bots (account);

INSERT INTO bots (id, name, name_key, players, status, token_hash, mu, sigma) VALUES
  (1, 'house-greedy-4a', 'house-greedy-4a', 4, 'house', '', 25, 3),
  (2, 'house-greedy-4b', 'house-greedy-4b', 4, 'house', '', 25, 3),
  (3, 'house-sensei-4a', 'house-sensei-4a', 4, 'house', '', 30, 3),
  (4, 'house-sensei-4b', 'house-sensei-4b', 4, 'house', '', 30, 3),
  (5, 'house-greedy-3a', 'house-greedy-3a', 3, 'house', '', 25, 3),
  (6, 'house-greedy-3b', 'house-greedy-3b', 3, 'house', '', 25, 3),
  (7, 'house-sensei-3a', 'house-sensei-3a', 3, 'house', '', 29, 3),
  (8, 'house-sensei-3b', 'house-sensei-3b', 3, 'house', '', 29, 3);

-- The id counts games in the order that they were rated.
CREATE TABLE games (
  id BIGINT PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  players BIGINT NOT NULL,
  played_at BIGINT NOT NULL,
  commitment TEXT NOT NULL
);
CREATE INDEX games_by_ladder ON games (players, id);

CREATE TABLE logs (game BIGINT PRIMARY KEY REFERENCES games (id), gzip BYTEA NOT NULL);

CREATE TABLE seats (
  game BIGINT NOT NULL REFERENCES games (id),
  seat BIGINT NOT NULL,
  bot BIGINT NOT NULL REFERENCES bots (id),
  -- Which of the bot's games it is, from 1.
  nth BIGINT NOT NULL,
  rank BIGINT NOT NULL,
  score BIGINT NOT NULL,
  mu_before DOUBLE PRECISION NOT NULL,
  sigma_before DOUBLE PRECISION NOT NULL,
  mu DOUBLE PRECISION NOT NULL,
  sigma DOUBLE PRECISION NOT NULL,
  disconnected BIGINT NOT NULL,
  penalized BIGINT NOT NULL,
  PRIMARY KEY (game, seat),
  UNIQUE (bot, nth)
);

-- Which process each connected bot is on. A visit lapses when its process is no longer seen.
CREATE TABLE processes (id TEXT PRIMARY KEY, seen BIGINT NOT NULL);
CREATE TABLE visits (bot BIGINT PRIMARY KEY, process TEXT NOT NULL);
