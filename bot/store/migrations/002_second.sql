-- == Tables, lobbies and notices ==

-- A row whose `shown` is below its `version` is owed to Discord.

ALTER TABLE tables ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tables ADD COLUMN shown INTEGER NOT NULL DEFAULT -1;
ALTER TABLE tables ADD COLUMN changed_at REAL NOT NULL DEFAULT 0;
ALTER TABLE tables ADD COLUMN shelved INTEGER NOT NULL DEFAULT 0;  -- its state cannot be read
UPDATE tables SET
    version = coalesce(CAST(json_extract(state, '$.version') AS INTEGER), 0),
    changed_at = coalesce(CAST(json_extract(state, '$.changed_at') AS REAL), 0)
WHERE json_valid(state);
UPDATE tables SET shelved = 1 WHERE due_at IS NULL;
-- Format 1 kept a table that had ended only while its result was owed.
UPDATE tables SET shown = version
WHERE id IN (SELECT table_id FROM seats WHERE taken_in IS NOT NULL);
CREATE INDEX seats_member ON seats (member);

-- A closed lobby has no `due_at` and no guests, and goes once it is shown.
ALTER TABLE lobbies ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE lobbies ADD COLUMN shown INTEGER NOT NULL DEFAULT -1;
UPDATE lobbies SET version = coalesce(CAST(json_extract(state, '$.version') AS INTEGER), 0)
WHERE json_valid(state);
UPDATE lobbies SET shown = version;

-- Repeats a little of `lobbies.state`, so that a member's lobbies can be looked up.
CREATE TABLE guests (
    lobby INTEGER NOT NULL REFERENCES lobbies ON DELETE CASCADE,
    member INTEGER NOT NULL,
    PRIMARY KEY (lobby, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX guests_member ON guests (member);
INSERT INTO guests (lobby, member)
SELECT DISTINCT lobbies.id, part.value
FROM lobbies, json_tree(iif(json_valid(state), state, '{}'), '$.guests') AS part
WHERE part.key = 0 AND part.type = 'integer';

CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    ping_for INTEGER,  -- the lobby or table, until the ping is withdrawn
    state TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    shown INTEGER NOT NULL DEFAULT -1
) STRICT;
CREATE INDEX notices_server ON notices (server, channel);
CREATE INDEX notices_ping ON notices (ping_for);

ALTER TABLE tables ADD COLUMN thread INTEGER NOT NULL DEFAULT 0;  -- -1 while it is awaited

-- What a table with a thread leaves in its channel.
CREATE TABLE lines (
    id INTEGER PRIMARY KEY REFERENCES tables ON DELETE CASCADE,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    shown INTEGER NOT NULL DEFAULT -1
) STRICT;

-- == Processes ==

-- When each share of the shards was last known to be up, and how long it had been down by then.
CREATE TABLE pulse (share TEXT PRIMARY KEY, seen_at REAL NOT NULL, downtime REAL NOT NULL) STRICT;
INSERT INTO pulse (share, seen_at, downtime) VALUES ('0/1', 0, 0);

-- For a conversation: the server on whose shard its interactions come, or 0 for shard 0.
ALTER TABLE servers ADD COLUMN home INTEGER NOT NULL DEFAULT 0;

-- A forgotten member whom their server's own process has yet to see out.
CREATE TABLE departures (
    id INTEGER PRIMARY KEY,  -- the member's
    server INTEGER NOT NULL,
    due_at REAL NOT NULL
) STRICT;

-- == Servers ==

ALTER TABLE servers ADD COLUMN language TEXT NOT NULL DEFAULT 'auto';
ALTER TABLE servers ADD COLUMN threads INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN champion_role INTEGER NOT NULL DEFAULT 0;
ALTER TABLE servers ADD COLUMN seasons TEXT NOT NULL DEFAULT 'manual';

CREATE INDEX members_server ON members (server);

-- == Finished games ==

-- `with_bot` now means that the bot played one person alone.
UPDATE results SET with_bot = 0
WHERE game IN (SELECT game FROM results WHERE with_bot = 1 GROUP BY game HAVING count(*) > 2);

ALTER TABLE games ADD COLUMN level TEXT NOT NULL DEFAULT 'casual';  -- the bot's

-- The moments that have been posted.
CREATE TABLE shares (
    game INTEGER NOT NULL REFERENCES games ON DELETE CASCADE,
    battle INTEGER NOT NULL,
    PRIMARY KEY (game, battle)
) STRICT, WITHOUT ROWID;

-- == Tournaments ==

-- The `taken_in` of a seat at one of its tables is its ID, not the channel's.
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    version INTEGER NOT NULL,
    shown INTEGER NOT NULL DEFAULT -1,
    due_at REAL NOT NULL
) STRICT;
CREATE INDEX tournaments_server ON tournaments (server, channel);
CREATE INDEX tournaments_due ON tournaments (due_at);

-- Running totals of the tournaments won among four or more.
CREATE TABLE titles (
    server INTEGER NOT NULL,
    span INTEGER NOT NULL,  -- as in `standings`
    member INTEGER NOT NULL,
    titles INTEGER NOT NULL,
    PRIMARY KEY (server, span, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX titles_most ON titles (server, span, titles DESC);

-- Who has the champion's role, or is owed it.
CREATE TABLE awards (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    server INTEGER NOT NULL,
    role INTEGER NOT NULL,
    member INTEGER NOT NULL,
    reigning INTEGER NOT NULL,  -- 0 once the role is to be taken back
    version INTEGER NOT NULL DEFAULT 0,
    since REAL NOT NULL,
    snag TEXT,  -- why it was given up
    due_at REAL,
    UNIQUE (server, role, member)
) STRICT;
CREATE INDEX awards_member ON awards (member);
CREATE INDEX awards_due ON awards (due_at) WHERE due_at IS NOT NULL;

-- == Trophies and seasons ==

CREATE TABLE trophies (
    member INTEGER NOT NULL,
    trophy TEXT NOT NULL,
    earned_at REAL NOT NULL,
    PRIMARY KEY (member, trophy)
) STRICT, WITHOUT ROWID;
-- The winners of the seasons already ended. Format 1 kept no date for an end, so the season's
-- last game stands in.
INSERT INTO trophies (member, trophy, earned_at)
SELECT standings.member, 'season', min(ended.at)
FROM (
    SELECT games.server, games.season, max(games.ended_at) AS at
    FROM servers JOIN games ON games.server = servers.id AND games.season < servers.season
    WHERE servers.season > 1
    GROUP BY games.server, games.season
) AS ended
JOIN standings ON standings.server = ended.server AND standings.span = ended.season
JOIN members ON members.id = standings.member
WHERE members."user" > 0 AND standings.wins > 0 AND standings.wins = (
    SELECT max(wins) FROM standings WHERE server = ended.server AND span = ended.season
)
GROUP BY standings.member;

-- One for each server whose seasons are monthly.
CREATE TABLE schedules (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL UNIQUE,
    channel INTEGER NOT NULL,
    language TEXT NOT NULL,
    due_at REAL NOT NULL,
    set_for REAL NOT NULL  -- `due_at` as it was set, before any change of the machine's clock
) STRICT;
CREATE INDEX schedules_due ON schedules (due_at);

-- == The daily deal ==

-- Days are numbered as in `results`.
CREATE TABLE days (
    id INTEGER PRIMARY KEY,
    par INTEGER NOT NULL,
    seed BLOB NOT NULL,
    secret BLOB,  -- the key of its marks; NULL once the day has closed
    due_at REAL  -- when to close it
) STRICT;
CREATE INDEX days_due ON days (due_at) WHERE due_at IS NOT NULL;

-- A keyed hash of each user who has had their try on a day that is still open.
CREATE TABLE marks (
    day INTEGER NOT NULL,
    mark BLOB NOT NULL,
    PRIMARY KEY (day, mark)
) STRICT, WITHOUT ROWID;

CREATE TABLE tries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- old buttons must never meet a reused number
    day INTEGER NOT NULL,
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    step INTEGER NOT NULL DEFAULT 0,
    log TEXT NOT NULL DEFAULT '[]',
    press INTEGER NOT NULL DEFAULT 0,  -- the interaction that last changed it
    ended_at REAL,
    score INTEGER NOT NULL DEFAULT 0,
    streak INTEGER NOT NULL DEFAULT 0,
    UNIQUE (member, day)
) STRICT;
CREATE INDEX tries_server ON tries (server);

-- A finished try is listed where it was begun, and wherever its member has shared it.
CREATE TABLE daily_scores (
    server INTEGER NOT NULL,
    day INTEGER NOT NULL,
    member INTEGER NOT NULL,
    score INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    PRIMARY KEY (server, day, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX daily_scores_best ON daily_scores (server, day, score DESC);
CREATE INDEX daily_scores_member ON daily_scores (member);
