package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// scatter writes a batch of blocks through this level and into the next, with one transfer for them all.
func (c *Cache) scatter(r *mem.Request, blocks []uint64) {
	l, below, shared, t := c.locate(blocks, mem.Write), c.below, c.below.cache, c.pool.take()
	var starts [batch]sim.Time
	var a, far access
	c.begin(&a, r, 0)
	for i, block := range blocks {
		at, s := &l.near[uint(i)%batch], c.shapeOf(words(uint32(block)))
		if s.whole == 0 && c.tags.groups[at.set].candidates(at.tag) == 0 { // it only passes by
			a.count.Writes += s.count
			starts[uint(i)%batch] = max(r.Start, c.queues[0].take(a.now, s.bank))
			continue
		}
		a.start = r.Start
		c.write(&a, *at, 0, s)
		starts[uint(i)%batch] = a.start
	}

	shared.begin(&far, r, 0)
	far.reply = &t.reply
	for i := 0; i < len(blocks); i++ {
		s := shared.shapeOf(words(uint32(blocks[i])))
		if next := below.rewrite(&far, blocks, &l.home, &starts, i); next > i {
			i = next - 1
			continue
		}
		if far.start, far.latency = starts[i], shared.latency; shared.perLinkBeatIn != 0 {
			below.down.pass(&far, s.link)
		}
		shared.write(&far, l.home[i], below.partition, s)
	}
	c.await(&a, t)
}

// rewrite does what write does, for the blocks from i on that have the cache's latest shape and
// whose line is dirty already, with no copy in another partition. It gives the index of the first
// other one, for which it has changed nothing.
func (p *port) rewrite(a *access, blocks []uint64, homes *[batch]place, starts *[batch]sim.Time, i int) int {
	c, now := p.cache, a.now
	t, s := &c.tags, &c.shape
	crossing := s.moved.time(c.crossing.perBeat)
	for ; uint(i) < uint(len(blocks)) && uint32(blocks[i]) == uint32(s.words); i++ {
		home := homes[uint(i)%batch]
		e := t.guess(home)
		if e.upperTag() != home.tag>>printBits || e.way == groupWays {
			if e = t.lookup(home); e.line == nil {
				break
			}
		}
		if e.dirty == 0 {
			break
		}
		start, latency := starts[uint(i)%batch], c.latency
		if c.index.partitionBits != 0 {
			other := place{home.set ^ 1, home.bank ^ 1, home.tag}
			if (t.depth > 1 || t.groups[other.set].candidates(other.tag) != 0) && t.lookup(other).line != nil {
				break
			}
			if home.bank%2 != p.partition {
				start = max(start, c.crossing.links[p.partition%maxPartitions].take(now, crossing))
				latency += c.crossing.latency
			}
		}
		if c.perLinkBeatIn != 0 {
			start = max(start, p.down.take(now, s.link))
		}
		a.reply.Extend(max(start, c.queues[home.bank].take(now, s.bank)) + latency)
		a.count.Writes += s.count
		a.count.WriteHits += c.sector.count(s.sectors & (e.valid | e.dirty))

		if s.sectors&^s.whole&^e.valid != 0 {
			mask, written := &c.written[t.groupSlot(home, e)], s.words
			if e.dirty&^e.valid != 0 {
				written |= *mask
			}
			*mask = written
			e.valid |= c.sector.covered(written) & s.sectors
		}
		e.valid |= s.whole
		e.dirty |= s.sectors
		if e.rank() != t.topRank {
			t.use(home, e)
		}
	}
	return i
}
