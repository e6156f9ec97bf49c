package pipes

import "clsim/internal/steady"

// Steady is the end as an FPGA uses it when it skips periods in which its timing repeats.
func (e *End) Steady() steady.FIFO { return (*steadyEnd)(e) }

type steadyEnd End

func (e *steadyEnd) Survey(s *steady.Survey) {
	p := e.Pipe
	o := &p.order
	if o.fifo == nil || o.observer != nil || o.outside.drain != nil || len(o.outside.supply) > 0 ||
		!o.sides[reading].open.Empty() || !o.sides[writing].open.Empty() {
		s.Same(int64(o.now())) // it must have had no call
		return
	}
	steady.Count(s, &e.Written, &e.Read, &e.FailedWrites, &e.FailedReads, &p.failed[reading], &p.failed[writing])
	steady.Count(s, &e.ReadBytes)
	steady.Count(s, &o.changes)

	u := &o.usage
	s.Same(int64(u.since), int64(u.peak))
	s.Instant(&u.until)
	s.Sum(&u.fillTime)
	steady.Count(s, &u.blocked[reading], &u.blocked[writing])

	f, oldest := o.fifo, o.sides[reading].settled
	number := func(n *uint64) {
		s.Same(int64(*n - oldest))
		steady.Count(s, n)
	}
	for d := range o.sides {
		side := &o.sides[d]
		number(&side.claimed)
		number(&side.settled)
		number(&side.shown)
		number(&f.claimed[d])
		f.lines[d].survey(s)
	}
	for i := f.transit.Head; i < f.transit.Tail; i++ {
		number(&f.transit.At(i).before)
		s.Instant(&f.transit.At(i).at)
	}
	s.Is(o.sides[writing].shown == 0)
	s.Is(f.demand)
	s.Instant(&f.demandSince)
	s.Instant(&f.filled)
}

func (l *line) survey(s *steady.Survey) {
	if l.served > 0 {
		s.Refuse() // a packet is outside the store
	}
	s.Same(int64(l.calls))
	s.Is(l.retrier)
	s.Instant(&l.stalledSince)
	steady.Count(s, &l.stalled)
	for _, w := range l.entries[:l.calls] {
		s.Is(w.Waiter)
		s.Is(w.told)
		s.Instant(&w.since)
		s.Instant(&w.retry)
	}
}

func (e *steadyEnd) Peek(passed int, packets []byte) int {
	o := &e.Pipe.order
	bytes := min(len(packets), int(o.held()*o.store.packetBytes))
	o.store.read(o.sides[reading].settled+uint64(passed), packets[:bytes])
	return bytes
}

func (e *steadyEnd) Pass(passed int, packets []byte) {
	o := &e.Pipe.order
	o.store.write(o.sides[writing].settled+uint64(passed), packets)
	o.store.release(o.sides[reading].settled + uint64(passed) + uint64(len(packets))/o.store.packetBytes)
}

func (e *steadyEnd) Amend(waiter any, packet []byte) {
	l := &e.Pipe.order.fifo.lines[writing]
	for _, w := range l.entries[:l.calls] {
		if w.Waiter == waiter {
			copy(w.packet, packet)
		}
	}
}
