package cache

import (
	"unsafe"

	"clsim/internal/hostmem"
	"clsim/mem"
)

// A large machine's tags and transfers do not fit the host's cache, and a load from its memory takes
// several times as long alone as among others. So what will soon be needed is asked for early.
// Nothing in this file changes what is simulated.

// Foresee is told of a request that will soon come, and that is likely to go to the next level.
func (p *port) Foresee(block mem.Address, words uint32, kind mem.Kind) {
	for c := p.cache; ; c = p.cache {
		home := c.index.place(uint64(block) >> (c.lineShift & 63))
		near := c.index.in(p.partition, home)
		c.tags.fetchSet(near.set)
		switch {
		case c.index.partitionBits == 0:
		case kind >= mem.Write:
			c.tags.fetchSet(near.set ^ 1)
		case near != home && words == ^uint32(0):
			c.tags.fetchSet(home.set)
		}
		// A read that must wait for a register is foreseen again when its turn is near.
		if p = c.below; p == nil || kind == mem.Read && c.banks[near.bank].mshrs.first != nil {
			return
		}
	}
}

func (t *tags) fetchSet(set uint32) {
	hostmem.PrefetchEvery(unsafe.Pointer(&t.groups[set]), t.sets*hostmem.LineBytes, t.depth)
}

func (t *tags) fetchSets(sets *hostmem.Rows) {
	for depth := range t.depth {
		hostmem.PrefetchRows(&t.groups[depth*t.sets], 1, sets)
	}
}

// lookAhead fetches the set that a stream will soon want from the same bank.
func (t *tags) lookAhead(at place) {
	if set := uint(at.set) + t.banks; set < t.sets {
		t.fetchSet(uint32(set))
	}
}

// foresee fetches what sending a waiting transfer will touch, and the transfer behind it.
func (g *registers) foresee(t *transfer) {
	c := g.cache
	if t.next != 0 {
		hostmem.PrefetchLines(c.pool.at(t.next), transferLines)
	}
	hostmem.Prefetch(t.ready)
	hostmem.Prefetch(t.waiter.reply)
	if c.below != nil {
		c.below.Foresee(mem.Address(t.number<<(c.lineShift&63)), uint32(t.fetch.words()), mem.Read)
	}
}

// Anticipate is told that the transfer will soon finish. It gives the reply that it will resolve first.
func (t *transfer) Anticipate() *mem.Reply {
	if t.ready != nil {
		hostmem.Prefetch(t.ready)
	}
	if t.others != 0 {
		hostmem.Prefetch(&t.pool.crowds[t.others])
	}
	return t.waiter.reply
}
