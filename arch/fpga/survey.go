package fpga

import (
	"clsim/internal/steady"
	"clsim/sim"
)

// survey lists all that the device's timing depends on or counts, but for its memory units. Those
// must not have stalled.
func (f *fpga) survey(s *steady.Survey, now sim.Cycle) {
	s.Reset(f.domain, now)
	for _, l := range f.running {
		if !l.single || l.awaited != nil {
			s.Refuse()
			return
		}
	}
	s.Same(int64(f.moves), f.memoryStalls)
	f.withdraw()
	f.reinstate(0)
	for _, w := range f.scout.agenda {
		b, ok := w.who.(*body)
		if !ok || !b.Sweeps {
			s.Refuse()
			return
		}
		s.Is(b)
		s.Same(int64(w.at - now))
	}
	for _, l := range f.running {
		for _, end := range l.Pipes {
			if end != nil {
				end.Steady().Survey(s)
			}
		}
		for i := range l.stalls {
			steady.Count(s, &l.stalls[i])
		}
		for b := range l.bodies {
			b.survey(s)
		}
	}
}

func (b *body) survey(s *steady.Survey) {
	s.Cycle(&b.alarm.due)
	s.Same(int64(b.runners.Head), int64(b.runners.Tail))
	for i := b.runners.Head; i < b.runners.Tail; i++ {
		s.Cycle(&(*b.runners.At(i)).ready)
	}
	m := &b.meter
	s.Cycle(&m.until)
	steady.Count(s, &m.iterations)
	for state := range states {
		s.Same(int64(m.counts[state]), int64(m.lines[state]))
		steady.Count(s, &m.cycles[state])
	}
	for i := range b.ports {
		if p := &b.ports[i]; p.cached && !p.replies.Empty() {
			if p.forget(p.launch.fpga.domain.Time(s.Now)); !p.replies.Empty() {
				s.Refuse() // the cache may have wake-ups to come
			}
		}
	}
	for i := range b.stations {
		b.stations[i].survey(s)
	}
}

func (s *station) survey(into *steady.Survey) {
	if s.awaited != nil || s.stalled == onMemory {
		into.Refuse()
	}
	into.Same(s.body.stations[0].left-s.left, int64(s.coming.Len()), int64(s.stalled), int64(s.stalledAt()), int64(count(s.shutOut)))
	steady.Count(into, &s.left)
	into.Cycle(&s.leftAt)
	into.Cycle(&s.free)
	into.Cycle(&s.resume)
	for i := s.coming.Head; i < s.coming.Tail; i++ {
		into.Cycle(&(*s.coming.At(i)).arrives)
	}
	for i := range s.actions {
		if a := &s.actions[i]; a.fifo != nil {
			into.Is(a.failure.pipe)
			into.Cycle(&a.failure.at)
		}
	}
}

// stalledAt is the action that an iteration is stalled in, or -1.
func (s *station) stalledAt() int {
	if s.current == nil {
		return -1
	}
	return s.action
}
