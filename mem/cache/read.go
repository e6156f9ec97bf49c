package cache

import "clsim/sim"

// read serves a client of the given partition.
func (c *Cache) read(a *access, home place, partition uint32) {
	moved := a.words.touched()
	sectors := c.sector.widen(moved)
	a.count.Reads += c.sector.count(sectors)

	near := home.in(partition, c.partitionMask())
	e, missing := c.lookUp(a, near, moved, sectors)
	switch {
	case missing == 0:
	case near.bank == home.bank:
		a.count.ReadMisses += c.sector.count(missing)
		c.fill(a, home, e, missing)
	default:
		c.expect(a, near, e, c.copyFrom(a, home, missing))
	}
}

// lookUp serves and counts the sectors that are present or on their way, and returns the rest.
func (c *Cache) lookUp(a *access, at place, moved, sectors beats) (e entry, missing beats) {
	c.occupy(a, at, moved)
	e = c.claim(a, at)
	a.finish(a.start)
	found := sectors & e.valid
	missing = sectors &^ found
	if found&e.arriving != 0 {
		late := c.join(a, at, e, found)
		a.count.ReadJoins += c.sector.count(late)
		found &^= late
	}
	a.count.ReadHits += c.sector.count(found)
	return e, missing
}

// copyFrom reads sectors from the other partition that is their home.
func (c *Cache) copyFrom(a *access, home place, sectors beats) *transfer {
	t := c.newTransfer()
	t.fetch = sectors
	start, reply, latency := a.start, a.reply, a.latency
	a.reply, a.latency = &t.reply, c.crossing.latency
	c.cross(a, home.bank&c.partitionMask(), sectors)
	if e, missing := c.lookUp(a, home, sectors, sectors); missing != 0 {
		a.count.ReadMisses += c.sector.count(missing)
		c.fill(a, home, e, missing)
	}
	a.start, a.reply, a.latency = start, reply, latency
	return t
}

// fill reads a line's missing sectors from the next level.
func (c *Cache) fill(a *access, at place, e entry, missing beats) {
	t := c.newTransfer()
	t.number, t.start, t.account = a.number, a.start, a.account
	t.fetch, t.store = c.fetch.widen(missing)&^e.valid, 0
	if !c.banks[at.bank].mshrs.submit(t) || t.start > a.start {
		a.count.MSHRStalls++
	}
	c.expect(a, at, e, t)
}

// expect notes in a line the sectors that t brings, and makes the access wait for them.
func (c *Cache) expect(a *access, at place, e entry, t *transfer) {
	ready := &c.tags.ready[c.tags.slot(at, e)]
	var latest *transfer
	var known sim.Time
	if e.arriving != 0 && !arrivedBy(*ready, a.now) {
		latest, known = c.unfinished(*ready)
		e.arriving |= t.fetch
	} else {
		e.arriving = t.fetch
	}
	e.valid |= t.fetch
	if t.reply.Pending == 0 {
		known = max(known, t.reply.At)
	} else {
		t.ready, t.older, latest = ready, latest, t
	}
	*ready = readiness(latest, known)
	c.await(a, t)
}

// join makes the access wait for those of some valid sectors that are on their way, and
// returns them.
func (c *Cache) join(a *access, at place, e entry, sectors beats) (late beats) {
	ready := c.tags.ready[c.tags.slot(at, e)]
	if arrivedBy(ready, a.now) {
		e.arriving = 0 // so that later hits need not load the time
	}
	if arrivedBy(ready, a.start) {
		return 0
	}
	t, known := c.unfinished(ready)
	a.finish(known)
	for ; t != nil; t = t.older {
		if t.fetch&sectors != 0 {
			t.waiters = append(t.waiters, a.suspend())
		}
	}
	return sectors & e.arriving
}

// arrive takes a finished transfer off its line's list. It is not there if the line has been
// replaced meanwhile.
func (c *Cache) arrive(t *transfer) {
	latest, known := c.unfinished(*t.ready)
	for link := &latest; *link != nil; link = &(*link).older {
		if *link == t {
			*link = t.older
			*t.ready = readiness(latest, max(known, t.reply.At))
			return
		}
	}
}

// readiness is what tags.ready holds for a line with the given list of unfinished transfers,
// whose finished ones arrive at the known time.
func readiness(latest *transfer, known sim.Time) sim.Time {
	if latest == nil {
		return known
	}
	latest.known = known
	return ^sim.Time(latest.id)
}

// unfinished is the inverse of readiness.
func (c *Cache) unfinished(ready sim.Time) (latest *transfer, known sim.Time) {
	if ready >= 0 {
		return nil, ready
	}
	latest = c.transfers[^ready]
	return latest, latest.known
}

func arrivedBy(ready, by sim.Time) bool { return uint64(ready) <= uint64(by) }
