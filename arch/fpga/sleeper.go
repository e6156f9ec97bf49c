package fpga

import (
	"math"

	"clsim/mem"
	"clsim/sim"
)

const never sim.Cycle = math.MaxInt64

// A sleeper is the part of a station or launch that waits.
type sleeper struct {
	fpga    *fpga
	who     sim.Waker
	due     sim.Cycle // its next wake-up
	resume  sim.Cycle // until when it waits for memory or a pipe; never if that is not known yet
	awaited *mem.Reply
}

func (s *sleeper) init(f *fpga, who sim.Waker) { *s = sleeper{fpga: f, who: who, due: never} }

// sleep asks to be woken no later than at.
func (s *sleeper) sleep(at sim.Cycle) {
	if at < s.due {
		s.due = at
		s.fpga.domain.Schedule(at, s.who)
	}
}

// wake gives the cycle, and reports whether there may be something to do in it.
func (s *sleeper) wake() (now sim.Cycle, ok bool) {
	if now = s.fpga.domain.Now(); now >= s.due {
		s.due = never
	}
	if now < s.resume {
		s.sleep(s.resume)
		return now, false
	}
	return now, !s.fpga.faulted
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
	s.sleep(s.resume)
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
