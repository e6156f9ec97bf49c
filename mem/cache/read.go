package cache

import "clsim/sim"

// read serves a client of the given partition.
func (c *Cache) read(a *access, home place, partition uint32) {
	moved := a.words.touched()
	sectors := c.sector.widen(moved)
	a.count.Reads += c.sector.count(sectors)

	near := home.in(partition, c.partitionMask())
	l, missing := c.lookUp(a, near, moved, sectors)
	switch {
	case missing == 0:
	case near.bank == home.bank:
		a.count.ReadMisses += c.sector.count(missing)
		c.fill(a, home, l, missing)
	default:
		c.copyFromHome(a, home, l, missing)
	}
}

// lookUp serves and counts the sectors that are present or on their way, and returns the rest.
func (c *Cache) lookUp(a *access, at place, moved, sectors beats) (l *line, missing beats) {
	c.occupy(a, at, moved)
	l, _ = c.claim(a, at)
	a.finish(a.start)
	found := sectors & l.valid
	missing = sectors &^ found
	if late := l.late(found, a.start); late != 0 {
		c.join(a, l, late)
		a.count.ReadJoins += c.sector.count(late)
		found &^= late
	}
	a.count.ReadHits += c.sector.count(found)
	return l, missing
}

// late is those of some valid sectors that have not arrived by the given time.
func (l *line) late(sectors beats, by sim.Time) beats {
	if uint64(l.ready) <= uint64(by) { // an unknown time is negative
		return 0
	}
	return sectors & l.arriving
}

// copyFromHome fills a line in the client's partition from the one that is its home.
func (c *Cache) copyFromHome(a *access, home place, copied *line, sectors beats) {
	t := c.newTransfer()
	t.fetch = sectors
	far := *a
	far.reply, far.latency = &t.reply, c.crossing.latency
	c.cross(&far, home.bank&c.partitionMask(), sectors)
	if l, missing := c.lookUp(&far, home, sectors, sectors); missing != 0 {
		a.count.ReadMisses += c.sector.count(missing)
		c.fill(&far, home, l, missing)
	}
	c.expect(a, copied, t)
}

// fill reads a line's missing sectors from the next level.
func (c *Cache) fill(a *access, at place, l *line, missing beats) {
	t := c.newTransfer()
	t.number, t.start, t.account = a.number, a.start, a.account
	t.fetch, t.store = c.fetch.widen(missing)&^l.valid, 0
	if !c.banks[at.bank].mshrs.submit(t) || t.start > a.start {
		a.count.MSHRStalls++
	}
	c.expect(a, l, t)
}

// expect notes in a line the sectors that t brings, and makes the access wait for them.
func (c *Cache) expect(a *access, l *line, t *transfer) {
	l.arriving = l.late(l.valid, a.now) | t.fetch
	l.valid |= t.fetch
	latest, known := c.unfinished(l)
	if t.reply.Pending == 0 {
		*known = max(*known, t.reply.At)
	} else {
		t.line, t.older, t.known = l, latest, *known
		l.ready = ^sim.Time(t.id)
	}
	c.await(a, t)
}

// unfinished returns the head of a line's list of unfinished transfers, or nil, and where the
// arrival of its finished ones is kept.
func (c *Cache) unfinished(l *line) (latest *transfer, known *sim.Time) {
	if l.ready >= 0 {
		return nil, &l.ready
	}
	latest = c.transfers[^l.ready]
	return latest, &latest.known
}

// join makes the access wait for sectors that are on their way.
func (c *Cache) join(a *access, l *line, sectors beats) {
	t, known := c.unfinished(l)
	a.finish(*known)
	for ; t != nil; t = t.older {
		if t.fetch&sectors != 0 {
			t.waiters = append(t.waiters, a.suspend())
		}
	}
}

// arrive takes a finished transfer off its line's list. It is not there if the line has been
// replaced meanwhile.
func (c *Cache) arrive(t *transfer) {
	l := t.line
	latest, known := c.unfinished(l)
	link := &latest
	for *link != t {
		if *link == nil {
			return
		}
		link = &(*link).older
	}
	*link = t.older
	l.ready = max(*known, t.reply.At)
	if latest != nil {
		latest.known, l.ready = l.ready, ^sim.Time(latest.id)
	}
}
