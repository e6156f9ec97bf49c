package cache

import (
	"math"

	"clsim/mem"
	"clsim/sim"
)

// A miss is a block of a batch for which a direct cache has made room, and has yet to ask the next level.
type miss struct {
	spot
	start  sim.Time
	before sim.Time // what tags.ready says of sectors that were on their way already, or 0
	slot   uint32   // in tags.ready
	fetch  beats
}

// gather does what read does for each block of a batch: first all that is done in this cache's tags,
// and then what the misses do beyond them.
func (c *Cache) gather(r *mem.Request, blocks []uint64) {
	a, count := c.atlas, &r.Account.Caches[c.level]
	exit, n := max(sim.Time(c.queues[0]), c.engine.Now()), uint(0)
	for _, block := range blocks {
		s := a.chart.slot(uint32(block >> 32))
		if s.block != uint32(block>>32) {
			a.survey(s, uint32(block>>32))
		}
		c.tags.refresh(place{set: uint32(s.set)})
		d, m := &a.nearDemands[touched(uint32(block))], &a.misses[n%batch]
		m.start = max(r.Start, exit)
		exit += d.bank
		count.Reads += d.count

		set := &c.tags.groups[s.set]
		way := set.seek(s.tag)
		if way >= groupWays {
			way = set.renew(s.tag, c.tags.topRank)
			set.lines[way].set(s.tag, d.fetch, d.fetch)
			count.ReadMisses += d.count
			m.spot, m.before, m.slot, m.fetch = *s, 0, uint32(uint(s.set)*c.tags.setSlots+way), d.fetch
			n++
			continue
		}
		set.raise(way, c.tags.topRank)
		if l := &set.lines[way]; l.valid&^l.arriving&d.sectors == d.sectors {
			count.ReadHits += d.count
			r.Reply.Extend(m.start + c.latency)
			continue
		}
		if m.spot, m.slot = *s, uint32(uint(s.set)*c.tags.setSlots+way); c.revisit(r, &set.lines[way], d.sectors, m) {
			n++
		}
	}
	c.queues[0] = queue(exit)
	for i := uint(0); i < n; i++ {
		if i = c.hitBelow(r, i, n); i < n {
			c.fillBelow(r, &a.misses[i%batch])
		}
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

// hitBelow serves the batch's misses from i on that get a register at once and hit in the next level.
// It gives the index of the first other one, or n.
func (c *Cache) hitBelow(r *mem.Request, i, n uint) uint {
	a, g, below := c.atlas, &c.banks[0].mshrs, c.below
	if g.first != nil || !g.anyKnown() {
		return i
	}
	shared, now := a.shared, c.engine.Now()
	var floor, patience sim.Time
	if shared.behindWrites {
		floor = sim.Time(below.down)
	}
	if len(g.free) == int(g.limit) { // or else books would add some
		if patience = c.patience; g.unknown == 0 {
			patience = math.MaxInt64
		}
	}
	count, far, link := &r.Account.Caches[c.level], &r.Account.Caches[shared.level], max(sim.Time(below.up), now)
	for ; i < n; i++ {
		m := &a.misses[i%batch]
		wait := max(g.free[g.head]-m.start, 0)
		if m.before < 0 || wait > patience {
			break
		}
		other := (m.homeSet ^ below.partition) & shared.index.partitionMask
		way := m.ways[below.partition%2]
		set, l := shared.tags.recall(m.homeSet^other, m.homeTag, way)
		if l == nil {
			e := a.relocate(&m.spot, shared.index.in(below.partition, m.home()))
			if e.line == nil {
				break
			}
			set, l, way = e.group, e.line, uint8(e.way)
		}
		d := &a.farDemands[m.fetch%(1<<blockBeats)]
		if l.valid&^l.arriving&d.sectors != d.sectors {
			break
		}
		if byteOf(&set.ranks, way)&rankMask != uint8(shared.tags.topRank) {
			shared.tags.use(place{set: m.homeSet ^ other}, entry{l, set, uint(way)})
		}
		far.Reads += d.count
		far.ReadHits += d.count
		count.MSHRStalls += int64(min(wait, 1))
		done := max(m.start+wait, link, floor, shared.queues[uint32(m.homeBank)^other].take(now, d.bank)) + shared.latency
		link += d.link
		g.pass(done)
		c.tags.ready[m.slot] = max(m.before, done)
		r.Reply.Extend(done + c.latency)
	}
	below.up = queue(link)
	return i
}

// fillBelow does what fill does for any miss.
func (c *Cache) fillBelow(r *mem.Request, m *miss) {
	t, g := c.pool.take(), &c.banks[0].mshrs
	t.number, t.start, t.account, t.fetch, t.store = uint64(m.block), m.start, r.Account, m.fetch, 0
	if g.books(m.start) {
		below, d := c.below, &c.down
		t.start = max(m.start, g.free[g.head])
		g.take()
		d.Start, d.Account, d.Reply = below.ask(c.engine.Now(), t.start, m.fetch), r.Account, &t.reply
		below.cache.read(d, t.number, m.home(), below.partition, m.fetch)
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
