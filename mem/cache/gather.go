package cache

import (
	"clsim/mem"
	"clsim/sim"
)

// gather reads a batch of blocks.
func (c *Cache) gather(r *mem.Request, blocks []uint64) {
	l := c.locate(blocks, mem.Read)
	if c.tags.filled = true; c.tags.stale != 0 {
		for _, at := range l.near[:len(blocks)] {
			c.tags.invalidate(at)
		}
	}
	for i := c.gatherPlain(r, blocks, l, 0); i < len(blocks); i = c.gatherPlain(r, blocks, l, i+1) {
		c.read(r, blocks[i]>>32, 0, words(uint32(blocks[i])).touched())
	}
}

// gatherPlain does what read does, for the blocks from i on that hit here, or that miss, get a
// register and hit below. It gives the index of the first other one, for which it has changed nothing.
func (c *Cache) gatherPlain(r *mem.Request, blocks []uint64, l *located, i int) int {
	below, shared, now := c.below, c.below.cache, c.engine.Now()
	count, farCount := &r.Account.Caches[c.level], &r.Account.Caches[shared.level]
	bank, g := &c.queues[0], &c.banks[0].mshrs
	for ; uint(i) < uint(len(blocks)); i++ {
		at, moved := &l.near[uint(i)%batch], words(uint32(blocks[i])).touched()
		sectors, set := c.sector[moved], &c.tags.groups[at.set]
		exit := max(sim.Time(*bank), now)
		start := max(r.Start, exit)

		var held line
		same := set.candidates(at.tag)
		way := firstByte(same) % groupWays
		if same == 0 {
			way = firstByte(zeroBytes(set.ranks&(rankMask*lowBits))) % groupWays
		} else if held = set.lines[way]; held.upperTag() != at.tag>>printBits {
			break
		}

		ready := &c.tags.ready[uint(at.set)*c.tags.setSlots+way]
		if held.valid&sectors.whole != 0 {
			if held.valid&sectors.whole != sectors.whole {
				break
			}
			if held.arriving&sectors.whole != 0 {
				if !arrivedBy(*ready, now) {
					break
				}
				set.lines[way].arriving = 0
			}
			count.ReadHits += int64(sectors.grains)
			r.Reply.Extend(start + c.latency)
		} else {
			fetch := c.fetch.widen(sectors.whole) &^ held.valid
			arriving, known := fetch, sim.Time(0)
			if held.arriving != 0 && !arrivedBy(*ready, now) {
				arriving, known = arriving|held.arriving, *ready
			}
			if known < 0 || g.first != nil || !g.anyKnown() {
				break
			}
			free := g.free[g.head]
			if free > start && (len(g.free) < int(g.limit) || g.unknown != 0 && free > start+c.patience) {
				break
			}

			far, wanted := shared.index.in(below.partition, l.home[uint(i)%batch]), shared.sector[fetch]
			e := shared.tags.guess(far)
			if e.upperTag() != far.tag>>printBits || e.way == groupWays {
				if e = shared.tags.lookup(far); e.line == nil {
					break
				}
			}
			if e.valid&^e.arriving&wanted.whole != wanted.whole {
				break
			}
			if shared.tags.depth == 1 && shared.tags.lru {
				e.group.raise(e.way, shared.tags.topRank)
			} else {
				shared.tags.use(far, e)
			}
			farCount.Reads += int64(wanted.grains)
			farCount.ReadHits += int64(wanted.grains)
			count.ReadMisses += int64(sectors.grains)
			if free > start {
				count.MSHRStalls++
				start = free
			}
			done := max(below.ask(now, start, fetch), shared.queues[far.bank].take(now, shared.bankTime(fetch))) + shared.latency
			g.take()
			g.release(done)

			mine := entry{&set.lines[way], set, way}
			mine.assign(at.tag)
			mine.valid, mine.arriving, *ready = held.valid|fetch, arriving, max(known, done)
			r.Reply.Extend(done + c.latency)
		}
		count.Reads += int64(sectors.grains)
		*bank = queue(exit + c.bankTime(moved))
		set.raise(way, c.tags.topRank)
	}
	return i
}
