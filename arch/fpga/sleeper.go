package fpga

import (
	"math"

	"clsim/mem"
	"clsim/sim"
)

const never sim.Cycle = math.MaxInt64

// An alarm wakes a body or a launch.
type alarm struct {
	domain *sim.Domain
	who    sim.Waker
	due    sim.Cycle
}

// set asks for a wake-up no later than at.
func (a *alarm) set(at sim.Cycle) {
	if at < a.due {
		a.due = at
		a.domain.Schedule(at, a.who)
	}
}

// ring is the first thing done on waking. It gives the cycle.
func (a *alarm) ring() sim.Cycle {
	now := a.domain.Now()
	if now >= a.due {
		a.due = never
	}
	return now
}

// A sleeper is the part of a station or launch that waits for memory or a pipe.
type sleeper struct {
	resume  sim.Cycle // never if that is not known yet
	fpga    *fpga
	alarm   *alarm
	awaited *mem.Reply
}

// Retry is how a FIFO ends a wait.
func (s *sleeper) Retry(at sim.Time) {
	domain := s.fpga.domain
	switch s.resume = domain.Now(); {
	case at <= domain.Time(s.resume):
	case at == domain.Time(s.resume+1):
		s.resume++
	default:
		s.resume = domain.Cycle(at)
	}
	s.alarm.set(s.resume)
}

// has reports whether a reply has come, or else waits for it.
func (s *sleeper) has(r *mem.Reply, now sim.Cycle) bool {
	switch {
	case r.Pending > 0:
		r.Owner, s.awaited, s.resume = (*addressee)(s), r, never
	case r.At > s.fpga.domain.Time(now):
		s.Retry(r.At)
	default:
		return true
	}
	return false
}

// addressee is a sleeper in its part as the owner of a reply.
type addressee sleeper

func (a *addressee) Wake() {
	r := a.awaited
	r.Owner, a.awaited = nil, nil
	(*sleeper)(a).Retry(r.At)
}
