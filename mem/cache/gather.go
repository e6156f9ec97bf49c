package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// A miss is a block of a batch for which a direct cache has made room, and has yet to ask the next level.
type miss struct {
	start  sim.Time
	before sim.Time // what tags.ready says of sectors that were on their way already, or 0
	slot   uint32   // in tags.ready
	spot   uint8
	fetch  beats
}

// gather does what read does for each block of a batch: first all that is done in this cache's tags,
// and then what the misses do beyond them.
func (c *Cache) gather(r *mem.Request, blocks []uint64) {
	a, count := c.atlas, &r.Account.Caches[c.level]
	exit, n := max(sim.Time(c.queues[0]), c.engine.Now()), uint(0)
	for i, block := range blocks {
		s, d := &a.spots[uint(i)%batch], &a.nearDemands[touched(uint32(block))]
		start := max(r.Start, exit)
		exit += d.bank
		count.Reads += d.count

		set := &c.tags.groups[s.set]
		way := set.seek(s.tag)
		if way == groupWays {
			way = set.renew(s.tag, c.tags.topRank)
			set.lines[way].valid, set.lines[way].arriving = d.fetch, d.fetch
			count.ReadMisses += d.count
			m := &a.misses[n%batch]
			m.start, m.before, m.slot, m.spot, m.fetch = start, 0, s.set*uint32(c.tags.setSlots)+uint32(way), uint8(i), d.fetch
			n++
			continue
		}
		set.raise(way, c.tags.topRank)
		if l := &set.lines[way%groupWays]; l.valid&^l.arriving&d.sectors == d.sectors {
			count.ReadHits += d.count
			r.Reply.Extend(start + c.latency)
			continue
		}
		m := &a.misses[n%batch]
		m.start, m.slot, m.spot = start, s.set*uint32(c.tags.setSlots)+uint32(way), uint8(i)
		if c.revisit(r, &set.lines[way%groupWays], d.sectors, m) {
			n++
		}
	}
	c.queues[0] = queue(exit)
	for misses := a.misses[:n]; len(misses) > 0; misses = misses[1:] {
		if misses = c.hitBelow(r, misses); len(misses) == 0 {
			break
		}
		c.fillBelow(r, &misses[0])
	}
}

// revisit reads from a line in which some of the sectors are missing or on their way. It completes m, and
// reports whether that is a miss.
func (c *Cache) revisit(r *mem.Request, l *line, sectors beats, m *miss) bool {
	count, ready, now := &r.Account.Caches[c.level], c.tags.ready[m.slot], c.engine.Now()
	if l.arriving != 0 && arrivedBy(ready, now) {
		l.arriving = 0
	}
	if found := sectors & l.valid; found != 0 {
		r.Reply.Extend(m.start + c.latency)
		var joins int64
		if found&l.arriving != 0 && !arrivedBy(ready, m.start) {
			c.pool.follow(ready, found, waiter{r.Reply, c.latency})
			joins = c.sector.count(found & l.arriving)
		}
		count.ReadJoins += joins
		count.ReadHits += c.sector.count(found) - joins
	}
	missing := sectors &^ l.valid
	if missing == 0 {
		return false
	}
	count.ReadMisses += c.sector.count(missing)
	if m.before, m.fetch = 0, c.fetch.widen(missing)&^l.valid; l.arriving != 0 {
		m.before = ready
	}
	l.valid |= m.fetch
	l.arriving |= m.fetch
	return true
}

// hitBelow serves the leading misses that get a register at once and hit in the next level, and gives the rest.
func (c *Cache) hitBelow(r *mem.Request, misses []miss) []miss {
	g, below := &c.banks[0].mshrs, c.below
	if g.first != nil || !g.anyKnown() {
		return misses
	}
	shared, now := below.cache, c.engine.Now()
	var floor, latest sim.Time
	if shared.behindWrites {
		floor = sim.Time(below.down)
	}
	var hits, stalls int64
	for ; len(misses) > 0; misses = misses[1:] {
		m := &misses[0]
		start := max(m.start, g.free[g.head])
		if m.before < 0 || start > m.start && (len(g.free) < int(g.limit) || g.unknown != 0 && start > m.start+c.patience) {
			break
		}
		at, d := shared.index.in(below.partition, c.atlas.spots[m.spot%batch].home), &c.atlas.farDemands[m.fetch%(1<<blockBeats)]
		set := &shared.tags.groups[at.set]
		if way := set.seek(at.tag); way < groupWays && set.isLast() && shared.tags.lru {
			if l := &set.lines[way]; l.valid&^l.arriving&d.sectors != d.sectors {
				break
			}
			set.raise(way, shared.tags.topRank)
		} else if way == groupWays && set.isLast() || !shared.tags.hit(at, d.sectors) {
			break
		}
		hits += d.count
		if start > m.start {
			stalls++
		}
		if d.link != 0 {
			start = max(start, below.up.take(now, d.link))
		}
		done := max(start, floor, shared.queues[at.bank].take(now, d.bank)) + shared.latency
		g.pass(done)
		c.tags.ready[m.slot], latest = max(m.before, done), max(latest, done)
	}
	if hits > 0 {
		far := &r.Account.Caches[shared.level]
		far.Reads += hits
		far.ReadHits += hits
		r.Account.Caches[c.level].MSHRStalls += stalls
		r.Reply.Extend(latest + c.latency)
	}
	return misses
}

// fillBelow does what fill does for any miss.
func (c *Cache) fillBelow(r *mem.Request, m *miss) {
	s, t, g := &c.atlas.spots[m.spot%batch], c.pool.take(), &c.banks[0].mshrs
	t.number, t.start, t.account, t.fetch, t.store = uint64(s.block), m.start, r.Account, m.fetch, 0
	if g.books(m.start) {
		below, d := c.below, &c.down
		t.start = max(m.start, g.free[g.head])
		g.take()
		d.Start, d.Account, d.Reply = below.ask(c.engine.Now(), t.start, m.fetch), r.Account, &t.reply
		below.cache.read(d, t.number, s.home, below.partition, m.fetch)
		g.sent(t)
	} else {
		g.hold(t)
	}
	if t.start > m.start || g.first != nil {
		r.Account.Caches[c.level].MSHRStalls++
	}
	c.pool.track(&c.tags.ready[m.slot], m.before, t)
	c.pool.await(t, waiter{r.Reply, c.latency})
}
