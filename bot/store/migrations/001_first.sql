-- Times are Unix seconds. A row with a `due_at` is a timer.

CREATE TABLE servers (
    id INTEGER PRIMARY KEY,
    rules TEXT NOT NULL DEFAULT 'classic',
    length TEXT NOT NULL DEFAULT 'full',
    feed TEXT NOT NULL DEFAULT 'compact',
    pictures INTEGER NOT NULL DEFAULT 1,
    idle INTEGER NOT NULL DEFAULT 5,
    season INTEGER NOT NULL DEFAULT 1,
    due_at REAL  -- when to delete its data, once the bot is removed
) STRICT;
CREATE INDEX servers_due ON servers (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE house_rules (
    server INTEGER NOT NULL,
    folded TEXT NOT NULL,  -- the name without its letter case
    name TEXT NOT NULL,
    duel TEXT NOT NULL,
    crowd TEXT NOT NULL,
    PRIMARY KEY (server, folded)
) STRICT, WITHOUT ROWID;

-- The only place with a member's Discord ID or name. Everything else holds `members.id`,
-- with no foreign key, so that this table can be rewritten when a member is forgotten.
CREATE TABLE members (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    user INTEGER NOT NULL,  -- negative once forgotten
    name TEXT NOT NULL,
    is_bot INTEGER NOT NULL,
    UNIQUE (user, server)
) STRICT;

CREATE TABLE lobbies (
    id INTEGER PRIMARY KEY,
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    due_at REAL
) STRICT;
CREATE INDEX lobbies_server ON lobbies (server, channel);
CREATE INDEX lobbies_due ON lobbies (due_at);

CREATE TABLE tables (
    id INTEGER PRIMARY KEY,  -- that of its lobby
    server INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    state TEXT NOT NULL,
    due_at REAL  -- NULL if the state cannot be read
) STRICT;
CREATE INDEX tables_server ON tables (server, channel);
CREATE INDEX tables_due ON tables (due_at);

CREATE TABLE seats (
    table_id INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    member INTEGER NOT NULL,
    taken_in INTEGER,  -- the channel; NULL for the bot, and once the member is free again
    PRIMARY KEY (table_id, seat),
    UNIQUE (member, taken_in)
) STRICT, WITHOUT ROWID;

CREATE TABLE games (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- old buttons must never meet a reused number
    table_id INTEGER NOT NULL UNIQUE,
    server INTEGER NOT NULL,
    season INTEGER NOT NULL,
    ended_at REAL NOT NULL,
    variant TEXT NOT NULL,
    duel TEXT NOT NULL,
    crowd TEXT NOT NULL,
    length TEXT NOT NULL,
    seed BLOB NOT NULL,
    log TEXT NOT NULL,
    players TEXT NOT NULL,  -- members by seat
    places TEXT NOT NULL,
    battles INTEGER NOT NULL,
    unranked TEXT  -- why, if it was
) STRICT;
CREATE INDEX games_server ON games (server);

-- Repeats a little of `games`, so that a member's whole record is one range of this table.
CREATE TABLE results (
    member INTEGER NOT NULL,
    game INTEGER NOT NULL,
    place INTEGER NOT NULL,
    won INTEGER NOT NULL,
    wars_won INTEGER NOT NULL,
    biggest_pot INTEGER NOT NULL,
    ranked INTEGER NOT NULL,
    with_bot INTEGER NOT NULL,
    variant TEXT NOT NULL,
    battles INTEGER NOT NULL,
    day INTEGER NOT NULL,  -- UTC days since 1970
    PRIMARY KEY (member, game)
) STRICT, WITHOUT ROWID;

-- Running totals of the ranked results.
CREATE TABLE standings (
    server INTEGER NOT NULL,
    span INTEGER NOT NULL,  -- 0 for all time, a season's number, or an ISO week such as 202652
    member INTEGER NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    rate REAL NOT NULL,
    streak INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    wars_won INTEGER NOT NULL,
    biggest_pot INTEGER NOT NULL,
    PRIMARY KEY (server, span, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_wins ON standings (server, span, wins DESC);
CREATE INDEX standings_rate ON standings (server, span, rate DESC, member, games) WHERE games >= 5;
CREATE INDEX standings_streak ON standings (server, span, best_streak DESC);
CREATE INDEX standings_wars ON standings (server, span, wars_won DESC);
CREATE INDEX standings_pot ON standings (server, span, biggest_pot DESC);
