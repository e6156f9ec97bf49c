package cache

import (
	"unsafe"

	"clsim/internal/hostmem"
	"clsim/mem"
)

// A large machine's tags and transfers do not fit the host's cache, and a load from its memory takes
// several times as long alone as among others. So what will soon be needed is asked for early.
// Nothing in this file changes what is simulated.

// Foresee is told of some blocks, as AccessAll takes them, that will soon be wanted and are likely to go to
// the next level.
func (p *port) Foresee(blocks []uint64, kind mem.Kind) {
	c := p.cache
	for _, block := range blocks {
		if c.atlas == nil {
			p.foresee(mem.Address(block>>32*mem.BlockBytes), uint32(block), kind)
			continue
		}
		s := c.atlas.small.slot(uint32(block >> 32))
		if s.block != uint32(block>>32) {
			c.atlas.survey(s, uint32(block>>32))
		}
		if kind == mem.Read {
			hostmem.PrefetchBoth(&c.tags.groups[s.set], &c.tags.ready[uint(s.set)*c.tags.setSlots])
		} else {
			hostmem.Prefetch(&c.tags.groups[s.set])
		}
		if kind != mem.Read || c.banks[0].mshrs.first == nil {
			c.below.fetchLine(s.home(), uint32(block), kind)
		}
	}
}

func (p *port) foresee(block mem.Address, words uint32, kind mem.Kind) {
	for c := p.cache; ; c = p.cache {
		home := c.index.place(uint64(block) >> (c.lineShift & 63))
		p.fetchLine(home, words, kind)
		// A read that must wait for a register is foreseen again when its turn is near.
		if kind == mem.Read && c.banks[c.index.in(p.partition, home).bank].mshrs.first != nil {
			return
		}
		if p = c.below; p == nil {
			return
		}
	}
}

// fetchLine fetches the sets in which a request will look.
func (p *port) fetchLine(home place, words uint32, kind mem.Kind) {
	c := p.cache
	near := c.index.in(p.partition, home).set
	other := near
	if kind >= mem.Write {
		other ^= c.index.partitionMask & 1
	} else if words == ^uint32(0) {
		other = home.set
	}
	t := &c.tags
	for depth := range t.depth {
		hostmem.PrefetchBoth(&t.groups[depth*t.sets+uint(near)], &t.groups[depth*t.sets+uint(other)])
	}
}

// fetchSpots fetches the groups that a batch will want in a direct cache and in the one below.
func (c *Cache) fetchSpots(blocks []uint64, kind mem.Kind) {
	a, partition := c.atlas, c.below.partition
	t, partitions := &a.shared.tags, a.shared.index.partitionMask
	near := hostmem.Rows{First: &a.rows[0].near, Stride: unsafe.Sizeof(a.rows[0]), Count: uint(len(blocks)), Mask: ^uint32(0)}
	if a.fresh {
		for i, block := range blocks {
			a.rows[uint(i)%batch].near = a.chart.index(uint32(block >> 32))
		}
		hostmem.PrefetchRows(&a.chart[0], 1, &near)
	}
	surveyed := 0
	for i, block := range blocks {
		s := a.chart.slot(uint32(block >> 32))
		if s.block != uint32(block>>32) {
			a.survey(s, uint32(block>>32))
			surveyed++
		}
		row := &a.rows[uint(i)%batch]
		row.near, row.far = uint32(s.set), s.homeSet
	}
	a.fresh = surveyed > len(blocks)/4
	far := near
	far.First = &a.rows[0].far
	if hostmem.PrefetchRows(&c.tags.groups[0], 1, &near); kind == mem.Read {
		hostmem.PrefetchRows(&c.tags.ready[0], c.tags.setSlots, &near)
	} else {
		hostmem.PrefetchRows(&a.shared.written[0], groupWays, &far)
	}
	far.Mask = ^partitions
	for far.Offset = 0; far.Offset <= partitions; far.Offset++ {
		for depth := uint(0); depth < t.depth && (kind == mem.Write || far.Offset == partition); depth++ {
			hostmem.PrefetchRows(&t.groups[depth*t.sets], 1, &far)
		}
	}
}

func (t *tags) fetchSet(set uint32) {
	hostmem.PrefetchEvery(unsafe.Pointer(&t.groups[set]), t.sets*hostmem.LineBytes, t.depth)
}

// lookAhead fetches the set that a stream will soon want from the same bank.
func (t *tags) lookAhead(at place) {
	if set := uint(at.set) + t.banks; set < t.sets {
		t.fetchSet(uint32(set))
	}
}

// fetchAfter fetches the ring's next line when a register starts one.
func (g *registers) fetchAfter(i int32) {
	const each = int32(unsafe.Sizeof(g.free[0]))
	if i*each%hostmem.LineBytes == 0 {
		hostmem.PrefetchPast(unsafe.Pointer(unsafe.SliceData(g.free)), uint(i*each)+hostmem.LineBytes, 1)
	}
}

// foresee fetches what sending a waiting transfer will touch, and the transfer behind it.
func (g *registers) foresee(t *transfer) {
	c := g.cache
	if t.next != 0 {
		hostmem.PrefetchLines(c.pool.at(t.next), transferLines)
	}
	hostmem.PrefetchBoth(t.ready, t.waiter.reply)
	if c.below != nil {
		c.below.foresee(mem.Address(t.number<<(c.lineShift&63)), uint32(t.fetch.words()), mem.Read)
	}
}

// Anticipate is told that the transfer will soon finish. It gives the reply that it will resolve first.
func (t *transfer) Anticipate() *mem.Reply {
	hostmem.PrefetchBoth(t.ready, t.others)
	return t.waiter.reply
}
