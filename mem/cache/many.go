package cache

import "clsim/mem"

// An instruction's requests differ only in their blocks. Taken together, they can pass each level in
// one short loop, and most need no transfer of their own.

// batch is how many requests pass a level together.
const batch = 32

// isDirect reports whether requests may take the short way through c and the level below. That is
// written for a usual GPU: a simple first level that passes writes on to a write-back second.
func (c *Cache) isDirect() bool {
	if c.below == nil {
		return false
	}
	shared := c.below.cache
	return c.private && c.policy != keepWrites && c.lineBeats == blockBeats && c.perLinkBeat == 0 && c.perLinkBeatIn == 0 &&
		len(c.queues) == 1 && c.tags.lru && c.tags.topRank < groupWays && c.tags.sets <= maxDirectSets &&
		!shared.private && shared.policy == keepWrites && shared.lineBeats == blockBeats && shared.index.partitionBits <= 1
}

// AccessAll makes a read or a write of each of some different blocks: its number, above the 32 bits of
// its words. If they are many, as a gather's are, their misses book the registers that come free within
// the time of a hit in the level below.
func (p *port) AccessAll(r *mem.Request, blocks []uint64, many bool) {
	c := p.cache
	if many && c.below != nil {
		c.patience = c.below.cache.latency
	}
	for len(blocks) > 0 {
		some := blocks[:min(batch, len(blocks))]
		blocks = blocks[len(some):]
		if c.atlas == nil {
			if many {
				p.Foresee(some, r.Kind)
			}
			accessEach(p, r, some)
			continue
		}
		if c.atlas.open(many); many {
			c.fetchSpots(some, r.Kind)
		}
		switch c.tags.filled = true; {
		case r.Kind == mem.Read:
			c.gather(r, some)
		case many:
			c.scatter(r, some)
		default: // a write that must wait would hide when the others end
			for i := range some {
				c.scatter(r, some[i:i+1])
			}
		}
	}
	c.patience = 0
}

// AccessAll lets the prefetcher see each request.
func (s *streamer) AccessAll(r *mem.Request, blocks []uint64, _ bool) { accessEach(s, r, blocks) }

func accessEach(p mem.Port, r *mem.Request, blocks []uint64) {
	kind, start, account, reply := r.Kind, r.Start, r.Account, r.Reply
	for _, block := range blocks {
		r.Block, r.Words, r.Repeats = mem.Address(block>>32*mem.BlockBytes), uint32(block), 0
		p.Access(r)
		r.Kind, r.Start, r.Account, r.Reply = kind, start, account, reply
	}
}
