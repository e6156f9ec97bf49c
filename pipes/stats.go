package pipes

import (
	"clsim/internal/opencl/ir"
	"clsim/sim"
)

// Stats describe a pipe from its first call on. Sizes are in packets.
type Stats struct {
	Capacity      int64
	Written, Read int64 // added by writers and removed by readers
	Held          int64 // Written - Read
	PeakFill      int64
	MeanFill      float64
	// Full and Empty are how long a writer, or a reader, could not have got one packet.
	Full, Empty               sim.Time
	FailedWrites, FailedReads int64
	LostSwaps                 int64 // lanes' compare-and-swaps that had to be tried again
	Writing, Reading          Uncommitted
}

// Uncommitted describes one side's reservations that have not been committed.
type Uncommitted struct {
	Reservations, Packets int64
	Oldest                ir.Pos // the one that holds up all the others
}

// Stats gives the pipe's counters up to now.
func (p *Pipe) Stats(now sim.Time) Stats {
	o := &p.order
	u := o.usage
	u.extend(o, now)
	s := Stats{
		Capacity: int64(o.capacity),
		Written:  int64(o.sides[writing].settled), Read: int64(o.sides[reading].settled),
		Held: int64(o.held()), PeakFill: int64(u.peak),
		Full: u.blocked[writing], Empty: u.blocked[reading],
		FailedWrites: p.failed[writing], FailedReads: p.failed[reading],
		LostSwaps: p.lostSwaps,
		Writing:   o.summarize(writing), Reading: o.summarize(reading),
	}
	if u.until > u.since {
		s.MeanFill = u.fillTime / float64(u.until-u.since)
	}
	return s
}

func (o *order) summarize(d direction) (u Uncommitted) {
	for r := range o.uncommitted(d) {
		if u.Reservations == 0 {
			u.Oldest = r.pos
		}
		u.Reservations++
		u.Packets += int64(r.count)
	}
	return u
}

// usage is a pipe's state summed over time.
type usage struct {
	started      bool
	since, until sim.Time
	blocked      [2]sim.Time // by direction
	fillTime     float64
	peak         uint64
}

// tick must come before anything that may change the pipe at the instant now.
func (o *order) tick(now sim.Time) {
	if !o.usage.started {
		o.usage = usage{started: true, since: now, until: now}
	}
	o.usage.extend(o, now)
}

// extend takes the pipe to have been as it is from u.until to now.
func (u *usage) extend(o *order, now sim.Time) {
	span := now - u.until
	if span <= 0 || !u.started {
		return
	}
	u.until = now
	u.fillTime += float64(float64(o.held()) * float64(span))
	for d := range u.blocked {
		if o.available(direction(d)) == 0 {
			u.blocked[d] += span
		}
	}
}
