package pipes

import "clsim/mem"

// A FIFO of depth 0 is a rendezvous. A packet goes straight from one call to the other, except
// between two non-blocking calls, where it is held from the write until the read.

// meet completes a call together with the first that waits at the other end.
func (o *order) meet(e *End, d direction, packet []byte) {
	l := &o.fifo.lines[d.other()]
	other := l.first()
	writer, reader := e, other.end
	if d == writing {
		copy(other.packet, packet)
	} else {
		copy(packet, other.packet)
		writer, reader = reader, writer
	}
	writer.Written++
	reader.Read++
	reader.ReadBytes += mem.Bytes(len(packet))
	for i := range o.sides {
		s := &o.sides[i]
		s.claimed++
		s.settled, s.shown = s.claimed, s.claimed
	}
	o.store.release(o.sides[reading].settled)
	o.fifo.demand = false
	o.changes++
	l.serve(o.now())
	other.tell(o.now())
}

// meetAtOnce is a non-blocking call that finds no packet held for it.
func (o *order) meetAtOnce(e *End, d direction, packet []byte) bool {
	f, now := o.fifo, o.now()
	if o.sides[writing].settled > o.sides[reading].shown || f.lines[d].waiting() > 0 {
		return false
	}
	switch other := f.lines[d.other()].first(); {
	case other != nil && other.since < now:
		o.meet(e, d, packet)
		return true
	case d == reading && !f.demand:
		f.demand, f.demandSince = true, now
		o.changes++
	case d == writing && f.demand && f.demandSince < now:
		f.demand = false
		s := &o.sides[writing]
		o.store.write(s.claimed, packet)
		s.takeOne(e)
		e.Written++
		o.changes++
		o.send(now + f.cycle)
		return true
	}
	return false
}

// meetEach decides a plain read or write as a non-blocking call for each lane.
func (o *order) meetEach(e *End, c *Call) {
	size := int(o.store.packetBytes)
	for lane := range c.Lanes {
		c.Results[lane] = 0
		if !o.poll(e, c.direction(), c.Packets[lane*size:][:size]) {
			c.Results[lane] = statusFailed
			c.Failed++
		}
	}
}
