package cache

import "clsim/sim"

// Working out where a block belongs costs as much as looking it up there, and most blocks are wanted
// again soon. So the latest ones' places are kept. Nothing in this file changes what is simulated.

// A spot is where a block belongs in a direct cache, and in the shared one below it.
type spot struct {
	block, tag       uint32
	homeSet, homeTag uint32
	set, homeBank    uint16
	ways             [2]uint8 // by partition: where the shared cache probably has it
}

const maxDirectSets = 1 << 16

func (s *spot) home() place { return place{s.homeSet, uint32(s.homeBank), s.homeTag} }

// A chart has the spots of some blocks. Its length is a power of two.
type chart []spot

const smallChart, largeChart = 1 << 10, 1 << 14

// slot is where the chart has a block's spot, if it does. Neighbouring blocks have different ones, and
// so do the same offsets in aligned buffers. Block 0 has the first, so no other empty one is taken for it.
func (c chart) slot(block uint32) *spot { return &c[c.index(block)] }

func (c chart) index(block uint32) uint32 {
	const skew = 331 // any odd number that is not small
	return (block + block/largeChart*skew) & uint32(len(c)-1)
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
	shared                  *Cache
	nearDemands, farDemands [1 << blockBeats]demand
}

// An atlas has the charts and the working space of direct caches.
type atlas struct {
	layout
	// Streams pass through a small chart, so that they leave a gather's spots and the host's cache alone.
	small, large chart
	fresh        bool // many blocks of the latest gather or scatter were not on the chart

	// The batch under way.
	chart  chart
	misses [batch]miss
	writes [batch]passing
	rows   [batch]struct{ near, far uint32 } // the groups to prefetch
}

func (c *Cache) findAtlas() *atlas {
	l := layout{c.index, c.below.cache, c.demands(), c.below.cache.demands()}
	for _, a := range c.pool.atlases {
		if a.layout == l {
			return a
		}
	}
	a := &atlas{layout: l}
	a.small = a.newChart(smallChart)
	c.pool.atlases = append(c.pool.atlases, a)
	return a
}

func (a *atlas) newChart(size int) chart {
	made := make(chart, size)
	a.survey(&made[0], 0)
	return made
}

// open chooses the chart for a batch.
func (a *atlas) open(many bool) {
	if a.chart = a.small; many {
		if a.large == nil {
			a.large = a.newChart(largeChart)
		}
		a.chart = a.large
	}
}

// survey gives a slot to a block.
func (a *atlas) survey(s *spot, block uint32) {
	near, home := a.near.place(uint64(block)), a.shared.index.place(uint64(block))
	s.block, s.set, s.tag = block, uint16(near.set), near.tag
	s.homeSet, s.homeBank, s.homeTag = home.set, uint16(home.bank), home.tag
}

// relocate looks for a line that is not in the way that its spot names, and notes where it is.
func (a *atlas) relocate(s *spot, at place) entry {
	e := a.shared.tags.lookup(at)
	if e.line != nil {
		a.chart.slot(s.block).ways[a.shared.index.partition(at)%2] = uint8(e.way)
	}
	return e
}
