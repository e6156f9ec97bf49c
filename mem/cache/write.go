package cache

import (
	"math/bits"

	"clsim/sim"
)

func (c *Cache) write(a *access, home place, partition uint32) {
	moved := a.words.touched()
	sectors, whole := c.sector.widen(moved), c.sector.covered(a.words)
	a.count.Writes += c.sector.count(sectors)

	hold := max(c.perLookup, sim.Time(moved.count())*c.perBeat)
	if whole != sectors {
		hold = max(hold, c.perPartialWrite)
	}
	if c.index.partitionBits != 0 {
		c.goHome(a, home, partition, moved)
	}
	c.banks[home.bank].queue.pass(a, hold)

	var held beats
	switch {
	case c.policy == keepWrites:
		held = c.keep(a, home, sectors, whole)
	case c.policy == allocateAndPass && whole != 0:
		l, _ := c.claim(a, home)
		held = l.valid
		l.valid |= whole
	default:
		held = c.update(a, home, sectors)
	}
	a.count.WriteHits += c.sector.count(sectors & held)
	a.finish(a.start)
}

// keep takes a write into a write-back cache, and returns the sectors that the line held before.
func (c *Cache) keep(a *access, at place, sectors, whole beats) beats {
	l, way := c.claim(a, at)
	held := l.valid | l.dirty
	if sectors&^whole&^l.valid != 0 {
		written, mask := a.words, &c.written[c.tags.slot(at, way)]
		if l.dirty&^l.valid != 0 {
			written |= *mask
		}
		*mask = written
		whole = c.sector.covered(written) & sectors
	}
	l.valid |= whole
	c.soil(a, at, l, way, sectors)
	return held
}

// update applies a write that allocates nothing, and returns the sectors that the line held.
func (c *Cache) update(a *access, at place, sectors beats) beats {
	s := c.tags.set(at)
	l, way := c.tags.find(s, at, a.number)
	if l == nil {
		return 0
	}
	held := l.valid
	if c.policy == dropAndPass {
		l.valid &^= sectors
	} else {
		c.tags.use(s, way)
	}
	return held
}

// atomic reads what is missing, and then holds the line for each operation on its busiest word.
func (c *Cache) atomic(a *access, home place, partition uint32, repeats uint8) {
	moved := a.words.touched()
	sectors := c.sector.widen(moved)
	a.count.Atomics += c.sector.count(sectors)

	c.goHome(a, home, partition, moved)
	c.occupy(a, home, moved)
	l, way := c.claim(a, home)
	later := sim.Time(repeats) * c.atomics.interval
	c.atomics.units[home.set].pass(a, c.atomics.interval+later)
	a.latency += c.atomics.latency + later
	a.finish(a.start)

	if late := l.late(sectors&l.valid, a.start); late != 0 {
		c.join(a, l, late)
	}
	if missing := sectors &^ l.valid; missing != 0 {
		c.fill(a, home, l, missing)
	}
	if c.policy == keepWrites {
		c.soil(a, home, l, way, sectors)
	}
}

// goHome takes a write or an atomic to its line's partition, and drops the copies in the others.
func (c *Cache) goHome(a *access, home place, from uint32, moved beats) {
	mask := c.partitionMask()
	if from != home.bank&mask {
		c.cross(a, from, moved)
		a.latency += c.crossing.latency
	}
	for other := uint32(1); other <= mask; other++ {
		c.drop(a, home.in(home.bank&mask^other, mask), c.sector.widen(moved))
	}
}

// soil marks sectors dirty, first cleaning another line if the set has all that it may.
func (c *Cache) soil(a *access, at place, l *line, way uint, sectors beats) {
	if l.dirty == 0 {
		s := c.tags.set(at)
		if bits.OnesCount64(s[dirtyWord]) == c.dirtyWays {
			c.clean(a, at, s.oldestDirty())
		}
		s[dirtyWord] |= 1 << (way & 63)
	}
	l.dirty |= sectors
}

// clean writes a dirty line back, with a read of the sectors that are only partly written.
// The access that caused it waits until the write-back has a register, and no longer.
func (c *Cache) clean(a *access, at place, way uint) {
	l := &c.tags.lines[c.tags.slot(at, way)]
	t := c.newTransfer()
	t.number, t.start, t.account = l.number(), a.start, a.account
	t.fetch, t.store = l.dirty&^l.valid, l.dirty
	a.count.WriteBacks += c.sector.count(l.dirty)
	l.dirty = 0
	c.tags.set(at)[dirtyWord] &^= 1 << (way & 63)

	if !c.banks[at.bank].writeBacks.submit(t) {
		t.cause = a.suspend()
		return
	}
	a.start = t.start
	if t.reply.Pending == 0 {
		c.recycle(t)
	}
}
