package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// A passing is a write of a batch on its way.
type passing struct{ start, latency sim.Time }

// scatter does what write does for each block of a batch, in this level and in the next, with one
// transfer for them all. Neighbours that write the same words go together.
func (c *Cache) scatter(r *mem.Request, blocks []uint64) {
	a, below, t := c.atlas, c.below, c.pool.take()
	for first, end := 0, 1; first < len(blocks); first, end = end, end+1 {
		for end < len(blocks) && uint32(blocks[end]) == uint32(blocks[first]) {
			end++
		}
		written, spots, writes := words(uint32(blocks[first])), a.spots[first:end], a.writes[first:end]
		c.writeThrough(r, c.shapeOf(written), spots, writes)
		s := below.cache.shapeOf(written)
		below.queueWrites(s, spots, writes)
		below.cache.keepAll(r.Account, &t.reply, s, spots, writes)
	}
	c.pool.await(t, waiter{r.Reply, c.latency})
}

// writeThrough takes writes through a direct cache.
func (c *Cache) writeThrough(r *mem.Request, s *shape, spots []spot, writes []passing) {
	count, exit := &r.Account.Caches[c.level], max(sim.Time(c.queues[0]), c.engine.Now())
	allocates := c.policy == allocateAndPass && s.whole != 0
	writes = writes[:len(spots)]
	for i := range spots {
		writes[i].start = max(r.Start, exit)
		exit += s.bank
		set := &c.tags.groups[spots[i].set]
		way := set.seek(spots[i].tag)
		if way == groupWays {
			if allocates {
				set.lines[set.renew(spots[i].tag, c.tags.topRank)].valid = s.whole
			}
			continue
		}
		l := &set.lines[way%groupWays]
		count.WriteHits += c.sector.count(s.sectors & l.valid)
		if c.policy == dropAndPass {
			l.valid &^= s.sectors
			continue
		}
		if set.raise(way, c.tags.topRank); allocates {
			l.valid |= s.whole
		}
	}
	c.queues[0] = queue(exit)
	count.Writes += s.count * int64(len(spots))
	r.Reply.Extend(writes[len(writes)-1].start + c.latency)
}

// queueWrites takes writes over the client's link, to their partitions and through their banks.
func (p *port) queueWrites(s *shape, spots []spot, writes []passing) {
	c, now := p.cache, p.cache.engine.Now()
	writes = writes[:len(spots)]
	if c.perLinkBeatIn != 0 {
		exit := max(sim.Time(p.down), now)
		for i := range writes {
			writes[i].start = max(writes[i].start, exit)
			exit += s.link
		}
		p.down = queue(exit)
	}
	link := &c.crossing.links[p.partition%maxPartitions]
	exit, hold := max(sim.Time(*link), now), s.moved.time(c.crossing.perBeat)
	for i := range spots {
		w, bank := &writes[i], spots[i].home.bank
		crosses := -sim.Time(bank&c.index.partitionMask ^ p.partition) // a mask, since the host cannot predict it
		w.start = max(w.start, exit&crosses, c.queues[bank].take(now, s.bank))
		w.latency = c.latency + c.crossing.latency&crosses
		exit += hold & crosses
	}
	*link = queue(exit)
}

// keepAll puts writes in the tags of a shared cache.
func (c *Cache) keepAll(account *mem.Account, reply *mem.Reply, s *shape, spots []spot, writes []passing) {
	var a access
	a.now, a.reply, a.account, a.count = c.engine.Now(), reply, account, &account.Caches[c.level]
	a.count.Writes += s.count * int64(len(spots))
	for i := 0; i < len(spots); i++ {
		if i += c.rewrite(&a, s, spots[i:], writes[i:]); i == len(spots) {
			return
		}
		home := spots[i].home
		if s.moved == c.wholeLine {
			c.tags.lookAhead(home)
		}
		a.number, a.start, a.latency = uint64(spots[i].block), writes[i].start, writes[i].latency
		c.dropCopies(&a, home, s.sectors)
		c.absorb(&a, home, s)
	}
}

// rewrite does what absorb does for the leading writes whose line is dirty already and has no copy in
// another partition, and gives their number.
func (c *Cache) rewrite(a *access, s *shape, spots []spot, writes []passing) (n int) {
	t := &c.tags
	var hits int64
	var latest sim.Time
	for writes = writes[:len(spots)]; n < len(spots); n++ {
		home := &spots[n].home
		set := &t.groups[home.set]
		way := set.seek(home.tag)
		if way >= groupWays || set.lines[way].dirty == 0 || !set.isLast() || !t.lru {
			break
		}
		if other := &t.groups[home.set^c.index.partitionMask]; other != set && (other.candidates(home.tag) != 0 || !other.isLast()) {
			break
		}
		l := &set.lines[way]
		hits += c.sector.count(s.sectors & (l.valid | l.dirty))
		if s.sectors&^s.whole&^l.valid != 0 {
			c.merge(l, &c.written[uint(home.set)*groupWays+way], s)
		}
		l.valid |= s.whole
		l.dirty |= s.sectors
		set.raise(way, t.topRank)
		latest = max(latest, writes[n].start+writes[n].latency)
	}
	a.count.WriteHits += hits
	a.reply.Extend(latest)
	return n
}
