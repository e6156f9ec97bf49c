package pipes

import "clsim/sim"

// A Waiter is a blocking Put or Get. Waiters are told apart with ==, so each call that may wait
// at the same time needs its own, such as a pointer.
type Waiter interface {
	// Retry says when to call again with the same arguments, which may be this very instant. It
	// comes once for each call that returned false, perhaps before that call has returned.
	Retry(at sim.Time)
}

// A line is the blocking calls at one end of a FIFO.
type line struct {
	// The first calls entries are in use: served that the other end has completed at depth 0, and
	// then those that wait, oldest first. The others are kept for their buffers.
	entries       []*waiter
	calls, served int

	// The end is stalled while a call waits, or while a launch whose stepped call failed has yet to succeed.
	retrier               *End
	stalled, stalledSince sim.Time
}

type waiter struct {
	Waiter
	end    *End
	since  sim.Time
	told   bool
	retry  sim.Time // what it has been told
	packet []byte   // at depth 0
}

func (l *line) waiting() int { return l.calls - l.served }

// first is the call that has waited longest, or nil.
func (l *line) first() *waiter {
	if l.waiting() == 0 {
		return nil
	}
	return l.entries[l.served]
}

func (l *line) join(e *End, w Waiter, now sim.Time) *waiter {
	if l.calls == len(l.entries) {
		l.entries = append(l.entries, new(waiter))
	}
	l.stalled, l.stalledSince = l.stalledUntil(now), now
	me := l.entries[l.calls]
	me.Waiter, me.end, me.since, me.told = w, e, now, false
	l.calls++
	return me
}

// serve ends the first call's wait.
func (l *line) serve(now sim.Time) {
	l.stalled, l.stalledSince = l.stalledUntil(now), now
	l.served++
}

// leave removes a call that has been served.
func (l *line) leave(i int) {
	me := l.entries[i]
	for l.calls--; i < l.calls; i++ {
		l.entries[i] = l.entries[i+1]
	}
	l.entries[i] = me
	l.served--
}

func (l *line) stalledUntil(now sim.Time) sim.Time {
	if l.waiting() == 0 && l.retrier == nil {
		return l.stalled
	}
	return l.stalled + max(now-l.stalledSince, 0)
}

func (l *line) setRetrier(e *End, now sim.Time) {
	if l.retrier != e {
		l.stalled, l.stalledSince, l.retrier = l.stalledUntil(now), now, e
	}
}

func (w *waiter) tell(at sim.Time) {
	if !w.told {
		w.told, w.retry = true, at
		w.Retry(at)
	}
}

// offer is a Put or Get in any state of the FIFO.
func (o *order) offer(e *End, d direction, packet []byte, w Waiter) (done bool) {
	if w != nil {
		done = o.block(e, d, packet, w)
	} else if done = o.poll(e, d, packet); !done {
		e.countFailures(d, 1)
	}
	if o.observer != nil {
		o.observeOffer(e, d, !done && w == nil)
	}
	return done
}

// poll is a non-blocking call. It leaves the waiting calls what they need.
func (o *order) poll(e *End, d direction, packet []byte) bool {
	switch {
	case o.available(d) > uint64(o.fifo.lines[d].waiting()):
		o.moveOne(e, d, packet)
		return true
	case o.capacity == 0 && o.meetAtOnce(e, d, packet):
		return true
	case d == reading:
		clear(packet)
	}
	return false
}

func (o *order) block(e *End, d direction, packet []byte, w Waiter) bool {
	l, now := &o.fifo.lines[d], o.now()
	i := l.calls - 1
	for i >= 0 && l.entries[i].Waiter != w {
		i--
	}
	switch {
	case 0 <= i && i < l.served:
		if d == reading {
			copy(packet, l.entries[i].packet)
		}
		l.leave(i)
		return true
	case (i == l.served || l.waiting() == 0) && o.ready(d):
		if i >= 0 {
			l.serve(now)
			l.leave(i)
		}
		o.moveOne(e, d, packet)
		o.wake(d)
		return true
	case i < 0:
		if me := l.join(e, w, now); o.capacity == 0 {
			me.packet = append(me.packet[:0], packet...)
			o.changes++ // a non-blocking call can now succeed
		}
	case l.entries[i].retry <= now:
		l.entries[i].told = false // a reservation has taken what it was woken for
	}
	o.wake(d)
	return false
}

// ready reports whether a blocking call could complete now.
func (o *order) ready(d direction) bool {
	if d == writing && o.room() > 0 || d == reading && o.available(reading) > 0 {
		return true
	}
	return o.capacity == 0 && o.held() == 0 && o.fifo.lines[d.other()].waiting() > 0
}

func (o *order) moveOne(e *End, d direction, packet []byte) {
	switch {
	case o.capacity == 0 && o.held() == 0:
		o.meet(e, d, packet)
	case d == writing:
		o.put(e, packet)
	default:
		o.get(e, packet)
	}
}

// wake tells a side's first waiting call when it can go on, if that is known.
func (o *order) wake(d direction) {
	f := o.fifo
	switch first := f.lines[d].first(); {
	case first == nil:
	case o.ready(d):
		first.tell(o.now())
	case d == reading && !f.transit.Empty():
		first.tell(f.transit.At(f.transit.Head).at)
	}
}
