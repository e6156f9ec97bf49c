package cache

import (
	"unsafe"

	"clsim/internal/hostmem"
	"clsim/mem"
)

// A gather or a scatter is many requests that differ only in their blocks. Taken together, their
// sets can be loaded into the host's cache side by side, and most need no transfer of their own.

// batch is how many requests are located before the first is served.
const batch = 32

// located is where a batch's lines belong, in a private cache and in the shared one below it.
type located struct {
	near, home [batch]place
}

// isDirect reports whether gathers and scatters may take the short way through c and the level below.
// That is written for a usual GPU: a simple first level that passes writes on to a write-back second.
func (c *Cache) isDirect() bool {
	const blockBeats = mem.BlockBytes / beatBytes
	if c.below == nil {
		return false
	}
	shared := c.below.cache
	return c.private && c.policy != keepWrites && c.lineBeats == blockBeats && c.perLinkBeat == 0 && c.perLinkBeatIn == 0 &&
		len(c.queues) == 1 && c.tags.lru && c.tags.topRank < groupWays &&
		!shared.private && shared.policy == keepWrites && shared.lineBeats == blockBeats && shared.index.partitionBits <= 1
}

// AccessAll makes a read or a write of each block: its number, above the 32 bits of its words.
// Its misses book the registers that come free within the time of a hit in the level below.
func (p *port) AccessAll(r *mem.Request, blocks []uint64) {
	c := p.cache
	if c.below != nil {
		c.patience = c.below.cache.latency
	}
	for ; len(blocks) > 0; blocks = blocks[min(batch, len(blocks)):] {
		switch some := blocks[:min(batch, len(blocks))]; {
		case !c.direct:
			for _, block := range some {
				p.Foresee(mem.Address(block>>32*mem.BlockBytes), uint32(block), r.Kind)
			}
			accessEach(p, r, some)
		case r.Kind == mem.Read:
			c.gather(r, some)
		default:
			c.scatter(r, some)
		}
	}
	c.patience = 0
}

// AccessAll lets the prefetcher see each request.
func (s *streamer) AccessAll(r *mem.Request, blocks []uint64) { accessEach(s, r, blocks) }

func accessEach(p mem.Port, r *mem.Request, blocks []uint64) {
	kind, start, account, reply := r.Kind, r.Start, r.Account, r.Reply
	for _, block := range blocks {
		r.Block, r.Words, r.Repeats = mem.Address(block>>32*mem.BlockBytes), uint32(block), 0
		p.Access(r)
		r.Kind, r.Start, r.Account, r.Reply = kind, start, account, reply
	}
}

// locate finds the blocks' places, and has the host load the sets that they will want.
func (c *Cache) locate(blocks []uint64, kind mem.Kind) *located {
	const stride = unsafe.Sizeof(place{})
	l, shared, n := &c.pool.located, c.below.cache, uint(len(blocks))
	c.index.places(blocks, &l.near)
	near := hostmem.Rows{First: &l.near[0].set, Stride: stride, Count: n, Mask: ^uint32(0)}
	c.tags.fetchSets(&near)
	if kind == mem.Read {
		hostmem.PrefetchRows(&c.tags.ready[0], c.tags.setSlots, &near)
	}

	shared.index.places(blocks, &l.home)
	far := hostmem.Rows{First: &l.home[0].set, Stride: stride, Count: n, Mask: ^uint32(0)}
	if kind == mem.Write {
		hostmem.PrefetchRows(&shared.written[0], groupWays, &far)
	}
	far.Mask = ^shared.index.partitionMask
	for partition := range shared.index.partitionMask + 1 {
		if far.Offset = partition; kind == mem.Write || partition == c.below.partition {
			shared.tags.fetchSets(&far)
		}
	}
	return l
}
