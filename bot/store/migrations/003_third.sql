-- This file also runs on PostgreSQL, so it keeps to the SQL that both databases know.

-- == Deleting a member's data ==

-- A random number, which tells this member from one with the same `id` in another database.
-- It is 0 for members from earlier formats.
ALTER TABLE members ADD COLUMN tag INTEGER NOT NULL DEFAULT 0;

-- 1 once a result against the bot has suggested Strategy War, or was itself of that game.
ALTER TABLE members ADD COLUMN knows_strategy INTEGER NOT NULL DEFAULT 0;

-- Every member who has deleted their data, so that `warbot restore` can delete it again.
-- It holds nothing about the person, and outlasts the purge of their server.
CREATE TABLE erasures (
    member INTEGER NOT NULL,
    tag INTEGER NOT NULL,
    PRIMARY KEY (member, tag)
) STRICT, WITHOUT ROWID;
INSERT INTO erasures (member, tag) SELECT id, 0 FROM members WHERE user < 0;

-- Earlier formats left those members on the leaderboards.
DELETE FROM standings WHERE member IN (SELECT member FROM erasures);
DELETE FROM titles WHERE member IN (SELECT member FROM erasures);

-- The deleted members of whom a large SQLite file may still hold a stray copy.
CREATE TABLE unwiped_members (member INTEGER PRIMARY KEY) STRICT;
-- At most one row: when to take the next step in wiping those copies.
-- From `urgent_at` on, the last step no longer gives way to other writes.
CREATE TABLE wipes (
    id INTEGER PRIMARY KEY,
    due_at REAL NOT NULL,
    urgent_at REAL
) STRICT;

-- The Discord ID of a champion who has deleted their data, until their role has been taken back.
ALTER TABLE awards ADD COLUMN former_user INTEGER;

-- == Deleting a server's data ==

-- The bot's total downtime when `due_at` was set. Any downtime since then postpones the purge.
-- NULL for a purge that follows the calendar.
ALTER TABLE servers ADD COLUMN downtime REAL;
UPDATE servers SET downtime = (SELECT max(downtime) FROM pulse) WHERE due_at IS NOT NULL;

-- `servers.seasons` is no longer used: a server's seasons are monthly if it has a schedule.

-- == Lobbies and settings ==

-- The bot's total downtime when `due_at` was set. Any downtime since then postpones the expiry.
ALTER TABLE lobbies ADD COLUMN downtime REAL NOT NULL DEFAULT 0;
UPDATE lobbies SET downtime = (SELECT max(downtime) FROM pulse);

-- Whether a manager has chosen `length`. Earlier formats stored 'full' if nobody had.
ALTER TABLE servers ADD COLUMN length_chosen INTEGER NOT NULL DEFAULT 0;
UPDATE servers SET length_chosen = 1 WHERE length <> 'full';

-- == The daily limit of ranked games ==

-- The key of one day's hashes. Days are numbered as in `results`.
CREATE TABLE ranked_days (
    id INTEGER PRIMARY KEY,
    secret BLOB NOT NULL,
    due_at REAL NOT NULL  -- when to delete the key, and its hashes with it
) STRICT;

-- One row for each pair of players in each ranked game of that day.
CREATE TABLE ranked_pairs (
    day INTEGER NOT NULL REFERENCES ranked_days ON DELETE CASCADE,
    pair BLOB NOT NULL,  -- a keyed hash of the server and the two users
    table_id INTEGER  -- only while the game is being played
) STRICT;
CREATE INDEX ranked_pairs_pair ON ranked_pairs (day, pair);
CREATE INDEX ranked_pairs_table ON ranked_pairs (table_id);

-- == The daily deal ==

-- The name of the preset that the day is played by. Earlier formats played only Steal War.
ALTER TABLE days ADD COLUMN variant TEXT NOT NULL DEFAULT 'steal';

-- The deal that the next day to open will get. It has one row at most.
CREATE TABLE next_deal (
    id INTEGER PRIMARY KEY,
    seed BLOB,  -- NULL, like `par`, until the deal is ready
    par INTEGER,
    due_at REAL  -- when to prepare it
) STRICT;

-- == Fingerprints ==

-- The key of the hashes by which a server knows a user who has deleted their data.
ALTER TABLE servers ADD COLUMN hash_key BLOB;

-- == Scheduled tournaments ==

-- A name from the tz database, or NULL for UTC.
ALTER TABLE servers ADD COLUMN timezone TEXT;

-- The weekly nights. A channel has one at most.
CREATE TABLE nights (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    due_at REAL NOT NULL  -- when to open the next sign-up
) STRICT;
CREATE INDEX nights_server ON nights (server, channel);
CREATE INDEX nights_due ON nights (due_at);

-- When a sign-up last pinged each role.
CREATE TABLE role_pings (
    server INTEGER NOT NULL,
    role INTEGER NOT NULL,
    pinged_at REAL NOT NULL,
    PRIMARY KEY (server, role)
) STRICT, WITHOUT ROWID;

-- == Void games and bans ==

CREATE TABLE voids (
    game INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    member INTEGER NOT NULL  -- who voided it
) STRICT;

-- Each game in which a member earned a trophy, even one that they already had.
CREATE TABLE earnings (
    member INTEGER NOT NULL,
    trophy TEXT NOT NULL,
    game INTEGER NOT NULL,  -- 0 for a game that is not recorded, or -1 if only the time is known
    earned_at REAL NOT NULL,
    PRIMARY KEY (member, trophy, game)
) STRICT, WITHOUT ROWID;
INSERT INTO earnings (member, trophy, game, earned_at)
SELECT member, trophy, -1, earned_at FROM trophies
WHERE trophy NOT IN ('week', 'month', 'tournament', 'season');

-- The tables at which a champion played on the way to a title. Earlier formats did not keep these.
CREATE TABLE title_tables (
    server INTEGER NOT NULL,
    table_id INTEGER NOT NULL,
    tournament INTEGER NOT NULL,
    member INTEGER NOT NULL,
    season INTEGER NOT NULL,
    won_at REAL NOT NULL,
    PRIMARY KEY (server, table_id)
) STRICT, WITHOUT ROWID;

-- The tournament that won the role, so that a void can take it back. NULL from earlier formats.
ALTER TABLE awards ADD COLUMN tournament INTEGER;

-- The members whom no leaderboard shows.
CREATE TABLE hidden_members (
    server INTEGER NOT NULL,
    member INTEGER NOT NULL,
    PRIMARY KEY (server, member)
) STRICT, WITHOUT ROWID;

CREATE TABLE bans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- old menus must never meet a reused number
    server INTEGER NOT NULL,
    fingerprint BLOB NOT NULL,
    member INTEGER,  -- NULL once they have deleted their data
    banned_at REAL NOT NULL,
    UNIQUE (server, fingerprint)
) STRICT;
CREATE INDEX bans_member ON bans (member);

-- == Blocks ==

CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    blocker INTEGER NOT NULL,  -- a member
    fingerprint BLOB NOT NULL,  -- of the blocked user
    blocked INTEGER,  -- a member; NULL once they have deleted their data
    made_at REAL NOT NULL,
    UNIQUE (blocker, fingerprint)
) STRICT;
CREATE INDEX blocks_server ON blocks (server, blocked);

-- == Live boards ==

CREATE TABLE live_boards (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    version INTEGER NOT NULL DEFAULT 0,
    shown INTEGER NOT NULL DEFAULT -1,
    digest BLOB,  -- of the page that its message shows; NULL if that is not known
    edited_at REAL NOT NULL,
    due_at REAL  -- when to look for changes; NULL once the board has ended
) STRICT;
CREATE INDEX live_boards_server ON live_boards (server);
CREATE INDEX live_boards_due ON live_boards (due_at);

-- == Strategy War ==

-- Its name and title were free for house rules in earlier formats, so rename any that took them.
UPDATE house_rules SET name = name || ' (house)', folded = folded || ' (house)'
WHERE folded IN ('strategy', 'strategy war');
UPDATE servers SET rules = rules || ' (house)' WHERE lower(rules) IN ('strategy', 'strategy war');
UPDATE games SET variant = variant || ' (house)' WHERE lower(variant) IN ('strategy', 'strategy war');
UPDATE results SET variant = variant || ' (house)'
WHERE lower(variant) IN ('strategy', 'strategy war');

-- Whatever is under way holds its own copy of the rules. Format 1 wrote that as an array.
UPDATE tables SET state = replace(state, '"variant":["strategy",', '"variant":["strategy (house)",')
WHERE state LIKE '%"strategy"%';
UPDATE lobbies SET state = replace(state, '"variant":["strategy",', '"variant":["strategy (house)",')
WHERE state LIKE '%"strategy"%';
UPDATE tables SET state = replace(state, '{"name":"strategy","duel"', '{"name":"strategy (house)","duel"')
WHERE state LIKE '%"strategy"%';
UPDATE lobbies SET state = replace(state, '{"name":"strategy","duel"', '{"name":"strategy (house)","duel"')
WHERE state LIKE '%"strategy"%';
UPDATE tournaments SET state = replace(state, '{"name":"strategy","duel"', '{"name":"strategy (house)","duel"')
WHERE state LIKE '%"strategy"%';
