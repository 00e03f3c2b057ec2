/** A search always goes this far, so that a sudden sound nearby finds its route ready. */
const LEAST_REACH = 24

/** A search's own distances run a little long, voices move between searches, and a second route is longer than the first. */
export const withMargin = (length: number): number => 1.2 * length + 3

/** What voices asked for is remembered for between one and two times this many searches. */
const MEMORY = 6

/** Past any window or mesh. It stands in for a `maxDistance` of `Infinity`. */
const LONGEST_SEARCH = 1e5

/** How far a search must go: as far as the voices have lately needed, and never past where they can be heard. */
export class Reach {
  private earlier = 0
  private recent = 0
  private searches = 0
  private latest = 0

  get wanted(): number {
    return Math.max(LEAST_REACH, this.earlier, this.recent)
  }

  /** Whether more is wanted than the last search to begin will give. */
  get outgrown(): boolean {
    return this.wanted > this.latest
  }

  begun(reach: number): void {
    this.latest = reach
    if (++this.searches % MEMORY) return
    this.earlier = this.recent
    this.recent = 0
  }

  found(length: number): void {
    this.recent = Math.max(this.recent, withMargin(length))
  }

  /** A search that went `searched` metres did not get to a voice. True if a longer one might. */
  missed(direct: number, limit: number, searched: number): boolean {
    const most = withMargin(Math.min(limit, LONGEST_SEARCH))
    this.recent = Math.max(this.recent, Math.min(most, Math.max(2 * searched, withMargin(2 * direct))))
    return searched < most
  }
}
