package fpga

import (
	"clsim/internal/pipeline"
	"clsim/internal/queue"
	"clsim/sim"
)

// A station is a stage that acts, with the stages that lead to it from the one before.
// An iteration begins its actions there once it is sure of room to move on, does them in order,
// and leaves in the cycle of the last.
type station struct {
	sleeper
	*pipeline.Station
	body       *body
	prev, next *station
	inner      *body
	decides    bool

	coming         queue.Queue[*token]
	held, capacity int // of iterations that have left the station before and not this one
	delay          sim.Cycle

	current *token
	action  int  // the one that it has got to
	begun   bool // that action's code has run
	stalled state

	lanes, used int // iterations that may leave in a cycle, and that have
	interval    sim.Cycle
	free        sim.Cycle // from when the next may begin
	left        int64
	leftAt      sim.Cycle

	heldUp  bool       // by a lack of room, or by a guard
	guarded []*station // wait for iterations to leave this one
	calls   *calls     // if it has used a pipe
}

func (s *station) init(b *body, index int) {
	s.sleeper.init(b.launch.fpga, s)
	s.Station, s.body, s.decides = &b.Stations[index], b, index == b.Decides && b.entry != nil
	s.lanes, s.interval = 1, sim.Cycle(b.Interval)
	if !b.launch.single {
		s.lanes = max(b.launch.Call.Kernel.SIMD, 1)
	}
	s.capacity = s.lanes
	if index > 0 {
		s.prev = &b.stations[index-1]
		s.prev.next, s.delay = s, sim.Cycle(s.Stage-s.prev.Stage)
		switch s.capacity *= int(s.delay); {
		case s.prev.inner != nil:
			s.capacity = s.prev.inner.capacity()
		case s.prev.Meets:
			s.capacity = unlimited
		}
	}
	if s.Inner != nil {
		s.inner = b.unit.newBody(s.Inner, s)
	}
	for _, g := range s.Guards {
		later := &b.stations[g.Station]
		later.guarded = append(later.guarded, s)
	}
}

// Wake moves on all the iterations that can move in this cycle.
func (s *station) Wake() {
	now, ok := s.wake()
	for ok && (s.current != nil || s.admit(now)) && s.act(now) {
		s.leave(now)
		ok = !s.fpga.faulted
	}
}

// release lets a station that was held up try again.
func (s *station) release(now sim.Cycle) {
	if s.heldUp {
		s.heldUp = false
		s.sleep(now)
	}
}

func (s *station) enqueue(t *token, arrives sim.Cycle) {
	t.arrives, *s.coming.Push() = arrives, t
	if s.coming.Len() == 1 && s.current == nil {
		s.sleep(max(arrives, s.free))
	}
}

// admit begins the next iteration's actions if it can.
func (s *station) admit(now sim.Cycle) bool {
	ready := never
	if s.prev == nil {
		ready = s.body.nextStart()
	} else if !s.coming.Empty() {
		ready = (*s.coming.Front()).arrives
	}
	if ready = max(ready, s.free); ready > now {
		s.sleep(ready)
		return false
	}
	if next := s.next; next != nil && (next.held >= next.capacity || s.inner != nil && !s.inner.accepts()) {
		s.heldUp = true
		return false
	}
	if len(s.Guards) > 0 && !s.passesGuards(now) {
		return false
	}
	if s.prev == nil {
		s.current = s.body.start(now)
	} else {
		s.current = *s.coming.Pop()
	}
	if t := s.current; len(s.Loads) > 0 {
		move(t.frame, t.parent.frame, s.Loads)
	}
	return true
}

func (s *station) passesGuards(now sim.Cycle) bool {
	for _, g := range s.Guards {
		later := &s.body.stations[g.Station]
		if later.left+int64(g.Distance) <= s.left {
			s.heldUp = true
			return false
		}
		if ready := later.leftAt + sim.Cycle(g.Gap); s.left > 0 && ready > now {
			s.sleep(ready)
			return false
		}
	}
	return true
}

// leave sends on the iteration whose actions are done.
func (s *station) leave(now sim.Cycle) {
	t, b := s.current, s.body
	s.current, s.action = nil, 0
	if len(s.Code) > 0 {
		t.item.Run(s.Code, t.frame)
	}
	if len(s.Saves) > 0 {
		move(t.parent.frame, t.frame, s.Saves)
	}
	s.pace(now)
	if s.decides {
		b.decide(t, now)
	}
	if s.prev != nil {
		s.held--
		s.prev.release(now)
	}
	for _, earlier := range s.guarded {
		earlier.release(now)
	}
	if b.launch.memory.Watching() && !b.launch.stuck(t) {
		s.fpga.busy = true
	}
	next := s.next
	if next == nil {
		b.finish(t, now)
		return
	}
	switch next.held++; {
	case s.inner != nil:
		s.inner.enter(t, t.frame[s.When] != 0, now)
	case s.Meets && t.frame[s.When] != 0:
		s.hold(t, now)
	default:
		next.enqueue(t, now+next.delay)
	}
}

// pace keeps iterations an interval apart, or so many at a time as there are SIMD lanes.
func (s *station) pace(now sim.Cycle) {
	if s.leftAt != now {
		s.used = 0
	}
	s.left++
	s.leftAt = now
	if s.used++; s.used >= s.lanes {
		s.free = now + s.interval
	}
}
