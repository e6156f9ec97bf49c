package cache

import "clsim/sim"

// Working out where a block belongs costs as much as looking it up there, and most blocks are wanted
// again soon. So the latest ones' places are kept. Nothing in this file changes what is simulated.

// A spot is where a block belongs in a direct cache, and in the shared one below it.
type spot struct {
	block    uint32
	set, tag uint32
	home     place
}

// A demand is what follows from the beats that a read wants of a line that is a block.
type demand struct {
	bank, link sim.Time // for which each is held
	count      int64    // of sectors
	sectors    beats
	fetch      beats // if the line is absent
}

func (c *Cache) demands() (all [1 << blockBeats]demand) {
	for i := range all {
		moved := beats(i)
		all[i] = demand{c.bankTime(moved), moved.time(c.perLinkBeat), c.sector.count(moved), c.sector.widen(moved), c.fetch.widen(moved)}
	}
	return all
}

// A layout is what the direct caches that share an atlas have in common.
type layout struct {
	near                    indexer
	shared                  *indexer
	nearDemands, farDemands [1 << blockBeats]demand
}

type atlas struct {
	layout
	// Streams pass through a small table, so that they leave a gather's spots and the host's cache alone.
	few  [1 << 10]spot
	many *[1 << 14]spot

	// The batch under way.
	spots  [batch]spot
	misses [batch]miss
	writes [batch]passing
}

func (c *Cache) findAtlas() *atlas {
	l := layout{c.index, &c.below.cache.index, c.demands(), c.below.cache.demands()}
	for _, a := range c.pool.atlases {
		if a.layout == l {
			return a
		}
	}
	a := &atlas{layout: l}
	a.survey(&a.few[0], 0)
	c.pool.atlases = append(c.pool.atlases, a)
	return a
}

// slotOf keeps neighbouring blocks apart in a table, and so the same offsets of aligned buffers. Block
// 0 has the first slot, so an empty one elsewhere is never taken for it.
func slotOf(block uint32) uint32 { return block + block>>14*331 }

func (a *atlas) survey(s *spot, block uint32) {
	near := a.near.place(uint64(block))
	s.block, s.set, s.tag, s.home = block, near.set, near.tag, a.shared.place(uint64(block))
}

// find gives a block's spot, which is valid until the next call.
func (a *atlas) find(block uint32) *spot {
	s := &a.few[slotOf(block)%uint32(len(a.few))]
	if s.block != block {
		a.survey(s, block)
	}
	return s
}

// locate puts a batch's spots in a.spots.
func (a *atlas) locate(blocks []uint64, many bool) {
	table := a.few[:]
	if many {
		if a.many == nil {
			a.many = new([1 << 14]spot)
			a.survey(&a.many[0], 0)
		}
		table = a.many[:]
	}
	for i, block := range blocks {
		s := &table[slotOf(uint32(block>>32))&uint32(len(table)-1)]
		if s.block != uint32(block>>32) {
			a.survey(s, uint32(block>>32))
		}
		a.spots[uint(i)%batch] = *s
	}
}
