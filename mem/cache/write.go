package cache

import "clsim/sim"

func (c *Cache) write(a *access, home place, partition uint32, written words) {
	moved := written.touched()
	sectors, whole := c.sector.widen(moved), c.sector.covered(written)
	a.count.Writes += c.sector.count(sectors)

	hold := max(c.perLookup, c.writeTime(moved, whole != sectors, c.perBeatIn))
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
		held = c.keep(a, home, written, sectors, whole)
	case c.policy == allocateAndPass && whole != 0:
		e := c.claim(a, home)
		held = e.valid
		e.valid |= whole
	default:
		held = c.update(home, sectors)
	}
	a.count.WriteHits += c.sector.count(sectors & held)
	a.finish(a.start)
}

// writeTime is how long a write takes to move, with its mask if it needs one.
func (c *Cache) writeTime(moved beats, partial bool, each sim.Time) sim.Time {
	if partial && c.masked {
		return moved.time(each) + each
	}
	return moved.time(each)
}

// keep takes a write into a write-back cache, and returns the sectors that the line held before.
func (c *Cache) keep(a *access, at place, written words, sectors, whole beats) beats {
	e := c.claim(a, at)
	held := e.valid | e.dirty
	if sectors&^whole&^e.valid != 0 {
		mask := &c.written[c.tags.slot(at, e)]
		if e.dirty&^e.valid != 0 {
			written |= *mask
		}
		*mask = written
		whole = c.sector.covered(written) & sectors
	}
	e.valid |= whole
	c.soil(a, at, e, sectors)
	return held
}

// update applies a write that allocates nothing, and returns the sectors that the line held.
func (c *Cache) update(at place, sectors beats) beats {
	e := c.tags.find(at, c.tags.lru && c.policy != dropAndPass)
	if e.line == nil {
		return 0
	}
	held := e.valid
	if c.policy == dropAndPass {
		e.valid &^= sectors
	}
	return held
}

// atomic reads what is missing, and then holds the line for each operation on its busiest word.
func (c *Cache) atomic(a *access, home place, partition uint32, moved beats, repeats uint8) {
	sectors := c.sector.widen(moved)
	a.count.Atomics += c.sector.count(sectors)

	c.goHome(a, home, partition, moved)
	c.occupy(a, home, moved)
	e := c.claim(a, home)
	unit, later := home.set, sim.Time(repeats)*c.atomics.interval
	if c.atomics.perBank { // the other sectors are taken to have half as many repeats as the busiest
		unit, later = home.bank, later+sim.Time(c.sector.count(sectors)-1)*(c.atomics.interval+later/2)
	}
	c.atomics.units[unit].pass(a, c.atomics.interval+later)
	a.latency += c.atomics.latency + later
	a.finish(a.start)

	if found := sectors & e.valid; found&e.arriving != 0 {
		c.join(a, home, e, found)
	}
	if missing := sectors &^ e.valid; missing != 0 {
		c.fill(a, home, e, missing)
	}
	if c.policy == keepWrites {
		c.soil(a, home, e, sectors)
	}
}

// goHome takes a write or an atomic to its line's partition, and drops the copies in the others.
func (c *Cache) goHome(a *access, home place, from uint32, moved beats) {
	to := c.index.partition(home)
	if from != to {
		c.cross(a, from, moved)
		a.latency += c.crossing.latency
	}
	for other := uint32(1); other <= c.index.partitionMask; other++ {
		c.drop(a, c.index.in(to^other, home), c.sector.widen(moved))
	}
}

// soil marks sectors dirty, first cleaning another line if the set has all that it may.
func (c *Cache) soil(a *access, at place, e entry, sectors beats) {
	if e.dirty == 0 && c.dirtyWays != 0 && c.tags.dirtyWays(at) == c.dirtyWays {
		c.clean(a, at, c.tags.oldestDirty(at))
	}
	e.markDirty(sectors)
}

// clean writes a dirty line back, with a read of the sectors that are only partly written.
// The access that caused it waits until the write-back has a register, and no longer.
func (c *Cache) clean(a *access, at place, e entry) {
	at.tag = e.tag()
	t := c.pool.take()
	t.number, t.start, t.account = c.index.number(at), a.start, a.account
	t.fetch, t.store = e.dirty&^e.valid, e.dirty
	a.count.WriteBacks += c.sector.count(e.dirty)
	e.markClean()

	if !c.banks[at.bank].writeBacks.submit(t) {
		t.waiter = a.suspend()
		return
	}
	a.start = t.start
	if t.reply.Pending == 0 {
		c.pool.recycle(t)
	}
}
