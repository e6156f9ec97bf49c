package fpga

import (
	"clsim/internal/opencl/ir"
	"clsim/internal/pipeline"
	"clsim/mem"
	"clsim/sim"
)

// act does the current iteration's actions, and reports whether all are done.
func (s *station) act(now sim.Cycle) bool {
	t := s.current
	for ; s.action < len(s.Actions); s.action++ {
		a := &s.Actions[s.action]
		if !s.begun && len(a.Code) > 0 {
			t.item.Run(a.Code, t.frame)
		}
		if t.frame[a.When] == 0 {
			continue
		}
		if s.begun = !s.perform(a, t, now); s.begun {
			return false
		}
		if s.stalled != occupied {
			s.body.meter.add(s.stalled, -1, now)
			s.stalled = occupied
		}
	}
	return true
}

// stall notes why an action cannot finish, and gives that action its result.
func (s *station) stall(why state, now sim.Cycle) bool {
	if s.stalled != why {
		if s.stalled != occupied {
			s.body.meter.add(s.stalled, -1, now)
		}
		s.stalled = why
		s.body.meter.add(why, 1, now)
	}
	return false
}

func (s *station) perform(a *pipeline.Action, t *token, now sim.Cycle) (done bool) {
	switch a.Kind {
	case pipeline.Access:
		return s.access(a, t, now)
	case pipeline.Await:
		return s.body.ports[a.Unit].await(t.frame[a.Ticket], now, &s.sleeper) || s.stall(onMemory, now)
	case pipeline.Pipe:
		return s.callPipe(a, t, now)
	case pipeline.Meet:
		return s.meet(a, t, now)
	case pipeline.Alone:
		return t.item.Meet(&a.Effect, t.frame, [][]uint64{t.frame}) || s.fault()
	case pipeline.Fence:
		s.fence(a, now)
	case pipeline.Print:
		t.item.Print(&a.Effect, t.frame)
	case pipeline.Trap:
		t.item.Trap(a.Pos)
		return s.fault()
	}
	return true
}

// fault ends the launch with what the executor has found.
func (s *station) fault() bool { return s.body.launch.fail(s.body.launch.items.Fault()) }

func (s *station) fence(a *pipeline.Action, now sim.Cycle) {
	if a.Effect.Value.Order&ir.Release != 0 {
		s.body.unit.flush(now)
	}
}

func (s *station) access(a *pipeline.Action, t *token, now sim.Cycle) bool {
	var p *port
	if a.Unit >= 0 {
		if p = &s.body.ports[a.Unit]; !p.accepts(now, &s.sleeper) {
			return s.stall(onMemory, now)
		}
	}
	address, global, ok := t.item.Access(&a.Effect, t.frame)
	switch v := a.Effect.Value; {
	case !ok:
		return s.fault()
	case p == nil || !global:
		s.body.launch.Stats.LocalAccesses++
	case v.Op == ir.OpStore:
		if p.store(mem.Address(address), mem.Bytes(v.Mem.Size()), now); v.Mem.Volatile {
			p.flush(now)
		}
	case v.Op == ir.OpLoad && !v.Mem.Volatile:
		t.frame[a.Ticket] = p.load(mem.Address(address), mem.Bytes(v.Mem.Size()), now)
	default:
		s.fence(a, now)
		t.frame[a.Ticket] = p.shared(v, mem.Address(address), now)
	}
	return true
}

// meet brings a work-item to a barrier, collective or pipe call. The last to come does the work.
func (s *station) meet(a *pipeline.Action, t *token, now sim.Cycle) bool {
	g := t.item.group
	switch {
	case g.ended > 0:
		g.gone.Skip(a.Effect.Value)
		return s.fault()
	case len(g.waiting) > 0 && g.meeting != a:
		t.item.Skip(g.meeting.Effect.Value)
		return s.fault()
	case len(g.frames) != g.size:
		g.frames = make([][]uint64, g.size)
	}
	g.meeting, g.frames[t.item.Index()] = a, t.frame
	if len(g.waiting) < g.size-1 {
		return true
	}
	s.fence(a, now)
	if a.Effect.Value.Op == ir.OpPipe && !s.callPipe(a, t, now) {
		return false
	}
	return t.item.Meet(&a.Effect, t.frame, g.frames) || s.fault()
}

// hold keeps a work-item that has met until the last of its group has.
func (s *station) hold(t *token, now sim.Cycle) {
	g := t.item.group
	if g.waiting = append(g.waiting, t); len(g.waiting) == g.size {
		for _, member := range g.waiting {
			s.next.enqueue(member, now+1)
		}
		g.waiting = g.waiting[:0]
	}
}
