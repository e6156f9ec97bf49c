package cache

import (
	"clsim/internal/hostmem"
	"clsim/mem"
	"clsim/sim"
)

// read serves one line of a request. A plain hit is the simulator's commonest event, so it is
// done here with the least set-up.
func (c *Cache) read(r *mem.Request, number uint64, home place, partition uint32, moved beats) {
	at := c.index.in(partition, home)
	start := max(r.Start, c.queues[at.bank].take(c.engine.Now(), c.bankTime(moved)))
	c.tags.refresh(at)
	e := c.tags.lookup(at)
	if e.line != nil {
		c.tags.use(at, e)
	}
	sectors := c.sector.widen(moved)
	if e.line != nil && e.valid&^e.arriving&sectors == sectors {
		count, n := &r.Account.Caches[c.level], c.sector.count(sectors)
		count.Reads += n
		count.ReadHits += n
		r.Reply.Extend(start + c.latency)
		return
	}
	if moved == c.wholeLine {
		c.tags.lookAhead(home)
	}
	var a access
	c.begin(&a, r, number)
	a.start = start
	c.serve(&a, at, c.index.partition(home), e, sectors)
}

// serve reads sectors from what was found at a place in the client's partition or in the line's
// home. Each sector is counted once, where it is found or else at its home.
func (c *Cache) serve(a *access, at place, home uint32, e entry, sectors beats) {
	if e.line == nil {
		e = c.replace(a, at)
		hostmem.Prefetch(&c.tags.ready[c.tags.slot(at, e)])
	}
	if found := sectors & e.valid; found != 0 {
		a.finish(a.start)
		n := c.sector.count(found)
		a.count.Reads += n
		if found&e.arriving != 0 {
			joins := c.sector.count(c.join(a, at, e, found))
			a.count.ReadJoins += joins
			n -= joins
		}
		a.count.ReadHits += n
	}
	switch missing := sectors &^ e.valid; {
	case missing == 0:
	case c.index.partition(at) == home:
		n := c.sector.count(missing)
		a.count.Reads += n
		a.count.ReadMisses += n
		c.fill(a, at, e, missing)
	default:
		c.copyFrom(a, at, home, e, missing)
	}
}

// copyFrom fills sectors of a line from the other partition that is its home.
func (c *Cache) copyFrom(a *access, at place, home uint32, e entry, sectors beats) {
	t := c.pool.take()
	t.fetch = sectors
	start, reply, latency := a.start, a.reply, a.latency
	a.reply, a.latency = &t.reply, c.crossing.latency
	c.cross(a, home, sectors)
	far := c.index.in(home, at)
	c.occupy(a, far, sectors)
	c.serve(a, far, home, c.tags.find(far, c.tags.lru), sectors)
	a.start, a.reply, a.latency = start, reply, latency
	c.expect(a, at, e, t)
}

// fill reads a line's missing sectors from the next level.
func (c *Cache) fill(a *access, at place, e entry, missing beats) {
	t := c.pool.take()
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
	var before sim.Time
	if e.arriving != 0 && !arrivedBy(*ready, a.now) {
		before = *ready
		e.arriving |= t.fetch
	} else {
		e.arriving = t.fetch
	}
	e.valid |= t.fetch
	c.pool.track(ready, before, t)
	c.pool.await(t, a.waiter())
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
	c.pool.follow(ready, sectors, a.waiter())
	return sectors & e.arriving
}
