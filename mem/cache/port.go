package cache

import (
	"math/bits"

	"clsim/mem"
	"clsim/sim"
)

type port struct {
	cache     *Cache
	perBeat   sim.Time
	up, down  queue // the client's link
	partition uint32
}

// An access is the part of a request that lies in one line.
type access struct {
	number     uint64 // the line's
	words      words
	now, start sim.Time
	latency    sim.Time // to add on the way back to reply
	reply      *mem.Reply
	account    *mem.Account
	count      *mem.CacheCounters
}

// finish records that the access has what it needs at the given time.
func (a *access) finish(at sim.Time) { a.reply.Extend(at + a.latency) }

// Access implements mem.Port.
func (p *port) Access(r *mem.Request) {
	c := p.cache
	var a access
	a.now, a.start = c.engine.Now(), r.Start
	a.reply, a.account, a.count = r.Reply, r.Account, &r.Account.Caches[c.level]
	if p.perBeat != 0 {
		link := &p.up
		if r.Kind >= mem.Write {
			link = &p.down
		}
		link.pass(&a, sim.Time(words(r.Words).touched().count())*p.perBeat)
	}

	arrival := a.start
	lineWords := uint(1) << (c.lineShift & 63) / mem.WordBytes
	for rest := uint64(r.Words); rest != 0; {
		first := uint(bits.TrailingZeros64(rest)) & -lineWords & 63
		part := rest >> first & (2<<((lineWords-1)&63) - 1)
		rest ^= part << first
		word := uint64(r.Block)/mem.WordBytes + uint64(first)
		a.number = word * mem.WordBytes >> (c.lineShift & 63)
		a.words = words(part << (word & uint64(lineWords-1) & 63))
		a.start, a.latency = arrival, c.latency

		at := c.index.place(a.number)
		switch {
		case r.Kind == mem.Read, r.Kind == mem.SharedRead && !c.private:
			c.read(&a, at, p.partition)
		case r.Kind == mem.Write:
			c.write(&a, at, p.partition)
		case c.private:
			c.bypass(&a, at, r.Kind)
		default:
			c.atomic(&a, at, p.partition, r.Repeats)
		}
		r.Start = max(r.Start, a.start)
	}

	if r.Kind != mem.Read {
		c.passOn(&a, r)
	}
}

// Invalidate implements mem.Port. Each set is emptied when it is next looked at.
func (p *port) Invalidate() {
	if c := p.cache; c.private {
		c.tags.epoch++
		c.next.Invalidate()
	}
}

// bypass takes past a private cache an access that must reach a shared one.
func (c *Cache) bypass(a *access, at place, kind mem.Kind) {
	moved := a.words.touched()
	sectors := c.sector.widen(moved)
	if kind == mem.SharedRead {
		a.count.Reads += c.sector.count(sectors)
		a.count.ReadMisses += c.sector.count(sectors)
	}
	c.occupy(a, at, moved)
	c.drop(a, at, sectors)
}

// passOn sends down, whole, a request that this level cannot complete. It needs no MSHR.
func (c *Cache) passOn(a *access, r *mem.Request) {
	kind := r.Kind
	switch {
	case c.private && kind != mem.Write:
	case kind == mem.SharedRead, c.policy == keepWrites:
		return
	default:
		kind = mem.Write
	}
	t := c.newTransfer()
	d := &c.down
	d.Block, d.Words, d.Kind, d.Repeats = r.Block, r.Words, kind, r.Repeats
	d.Start, d.Account, d.Reply = r.Start, r.Account, &t.reply
	c.next.Access(d)
	a.latency = c.latency
	c.await(a, t)
}
