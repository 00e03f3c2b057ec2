/**
 * The labyrinth, ground floor first, with north (−z) at the top. A cell is three characters wide, and may hold three marks.
 *
 *   In a cell    S start    E exit    1 2 3 a chest with a key    C an empty chest    c wooden crate    m metal crate
 *                t torch    F fountain    d dripping water    w x y z the guard's round    O a shaft to the floor below
 *   In two cells, at opposite corners    o the open courtyard    v the vault    r the draped room
 *   In a wall    D door    G the exit's gate    B a cracked wall    W a high window    A the courtyard's archway
 *   In either    ^ stairs that climb north    ~ open to the floor below    # rock
 */
export const STOREYS = [
  `
+---+---+---+---+---+---+---+---+---+
|1t     |tc |###| E |###|v d      3 |
+   +   +   +---+ G +---+   +   +   +
|m    C |    t       c  B         cv|
+---+ D +   +---+ W +---+---+---+---+
|t      | w     t        xt |  d  C |
+   +---+   +---+   +---+   +   +---+
|      c|   |t         m|        t  |
+---+   +   +   +   +   +   +---+   +
|t          |c    F    t|   | ^ |   |
+   +---+   +---+ W +---+   + ^ +   +
|Cd |###|tz              yt | ^ |   |
+---+---+---+---+ A +---+---+ ^ +   +
|###|o       t        c |t          |
+---+           +   +   +   +---+---+
|###| S   c           otD  m|###|###|
+---+---+---+---+---+---+---+---+---+`,
  `
+---+---+---+---+---+---+---+---+---+
|###|###|2tr    |t    C |t          |
+---+---+   +   +   +---+   +---+   +
|###|###|c     rD    t      | O     |
+---+---+---+---+---+   +---+---+---+
|###|Ct      d    m          t    c |
+---+---+---+---+---+---+---+---+   +
|###|###|###|~~~~~~~~~~~|###|t      |
+---+---+---+~~~+~~~+~~~+---+   +---+
|###|###|###|~~~~~~~~~~~|###|~~~|###|
+---+---+---+---+---+---+---+~~~+---+
|###|###|###|###|###|###|###|~~~|###|
+---+---+---+---+---+---+---+---+---+
|###|~~~~~~~~~~~~~~~~~~~|###|###|###|
+---+~~~~~~~~~~~+~~~+~~~+---+---+---+
|###|~~~~~~~~~~~~~~~~~~~|###|###|###|
+---+---+---+---+---+---+---+---+---+`,
].map((text) => text.trim().split('\n'))
