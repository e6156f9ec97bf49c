package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// A passing is a write of a batch on its way.
type passing struct {
	spot
	start sim.Time
}

// scatter does what write does for each block of a batch, in this level and in the next, with one
// transfer for them all. Neighbours that write the same words go together.
func (c *Cache) scatter(r *mem.Request, blocks []uint64) {
	shared, t := c.atlas.shared, c.pool.take()
	var far access
	shared.begin(&far, r, 0)
	for far.reply = &t.reply; len(blocks) > 0; {
		written := words(uint32(blocks[0]))
		writes := c.writeThrough(r, c.shapeOf(written), blocks)
		blocks = blocks[len(writes):]
		s := shared.shapeOf(written)
		c.below.queueWrites(s, writes)
		c.keepBelow(&far, s, writes)
	}
	c.pool.await(t, waiter{r.Reply, c.latency})
}

// writeThrough takes the leading blocks that have a shape through a direct cache.
func (c *Cache) writeThrough(r *mem.Request, s *shape, blocks []uint64) []passing {
	a, exit, n := c.atlas, max(sim.Time(c.queues[0]), c.engine.Now()), 0
	allocates := c.policy == allocateAndPass && s.whole != 0
	for ; n < len(blocks) && uint32(blocks[n]) == uint32(s.words); n++ {
		at := a.chart.slot(uint32(blocks[n] >> 32))
		if at.block != uint32(blocks[n]>>32) {
			a.survey(at, uint32(blocks[n]>>32))
		}
		w := &a.writes[uint(n)%batch]
		w.spot, w.start = *at, max(r.Start, exit)
		exit += s.bank
		if allocates || c.tags.groups[at.set].candidates(at.tag) != 0 { // or else it only passes by
			c.note(r, s, at, allocates)
		}
	}
	c.queues[0] = queue(exit)
	r.Account.Caches[c.level].Writes += s.count * int64(n)
	r.Reply.Extend(a.writes[n-1].start + c.latency)
	return a.writes[:n]
}

// note does what write does to the tags, in a direct cache.
func (c *Cache) note(r *mem.Request, s *shape, at *spot, allocates bool) {
	c.tags.refresh(place{set: uint32(at.set)})
	set := &c.tags.groups[at.set]
	way := set.seek(at.tag)
	if way >= groupWays {
		if allocates {
			set.lines[set.renew(at.tag, c.tags.topRank)].set(at.tag, s.whole, 0)
		}
		return
	}
	l := &set.lines[way]
	r.Account.Caches[c.level].WriteHits += c.sector.count(s.sectors & l.valid)
	if c.policy == dropAndPass {
		l.valid &^= s.sectors
	} else if set.raise(way, c.tags.topRank); allocates {
		l.valid |= s.whole
	}
}

// crosses has all bits set if a write goes to another partition. The host could not predict a branch.
func (p *port) crosses(w *passing) sim.Time {
	return -sim.Time(w.homeSet&p.cache.index.partitionMask ^ p.partition)
}

// queueWrites takes writes over the client's link, to their partitions and through their banks.
func (p *port) queueWrites(s *shape, writes []passing) {
	c, now := p.cache, p.cache.engine.Now()
	between := &c.crossing.links[p.partition%maxPartitions]
	link, crossing, hold := max(sim.Time(p.down), now), max(sim.Time(*between), now), s.moved.time(c.crossing.perBeat)
	for i := range writes {
		w := &writes[i]
		crosses := p.crosses(w)
		w.start = max(w.start, link, crossing&crosses, c.queues[w.homeBank].take(now, s.bank))
		link, crossing = link+s.link, crossing+hold&crosses
	}
	p.down, *between = queue(link), queue(crossing)
}

// keepBelow puts writes in the tags of the shared cache. One whose line is dirty already needs little.
func (c *Cache) keepBelow(a *access, s *shape, writes []passing) {
	shared := c.atlas.shared
	t, partitions := &shared.tags, shared.index.partitionMask
	a.count.Writes += s.count * int64(len(writes))
	for i := range writes {
		w := &writes[i]
		latency := shared.latency + shared.crossing.latency&c.below.crosses(w)
		if other := &t.groups[w.homeSet^partitions]; partitions != 0 && (other.candidates(w.homeTag) != 0 || !other.isLast()) {
			shared.dropCopies(a, w.home(), s.sectors)
		}
		way := w.ways[w.homeSet&partitions%2]
		set, l := t.recall(w.homeSet, w.homeTag, way)
		if l == nil || l.dirty == 0 {
			a.number, a.start, a.latency = uint64(w.block), w.start, latency
			c.atlas.chart.slot(w.block).ways[w.homeSet&partitions%2] = uint8(shared.keep(a, w.home(), s))
			continue
		}
		a.count.WriteHits += shared.sector.count(s.sectors & (l.valid | l.dirty))
		if s.partial&^l.valid != 0 {
			shared.merge(l, &shared.written[t.groupSlot(w.homeSet, uint(way))], s)
		}
		l.valid |= s.whole
		l.dirty |= s.sectors
		if byteOf(&set.ranks, way)&rankMask != uint8(t.topRank) {
			t.use(w.home(), entry{l, set, uint(way)})
		}
		a.reply.Extend(w.start + latency)
	}
}
