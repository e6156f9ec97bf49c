package fpga

import (
	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/internal/pipeline"
	"clsim/pipes"
	"clsim/sim"
)

// calls is a station's use of pipes.
type calls struct {
	packet   []byte
	failures []failure // by action

	// For a call that goes step by step.
	call    pipes.Call
	request exec.PipeRequest
	reply   *reply
	phase   phase
}

type phase uint8

const (
	idle     phase = iota
	stepping       // the last step's reply is awaited
	failing        // so is that of a blocking call's failed try
)

// A failure is an action's latest pipe call, if that found the pipe full or empty.
type failure struct {
	pipe    *pipes.Pipe // nil if it succeeded
	packets int
	at      sim.Cycle
}

func stallOf(call ir.PipeCall) state {
	if call == ir.PipeRead || call == ir.PipeReserveRead {
		return onEmptyPipe
	}
	return onFullPipe
}

func (s *station) callPipe(a *pipeline.Action, t *token, now sim.Cycle) bool {
	handle, ok := t.item.Handle(&a.Effect, t.frame)
	if !ok {
		return s.fault()
	}
	if s.calls == nil {
		s.calls = &calls{failures: make([]failure, len(s.Actions)), reply: new(reply)}
	}
	c, end, op := s.calls, s.body.launch.Pipes[handle], ir.PipeCall(a.Effect.Value.Imm)
	if op > ir.PipeWrite || !end.Pipe.OnChip() {
		return s.stepCall(a, t, end, now)
	}
	if !s.begun {
		c.packet = a.Effect.Packet(t.frame, c.packet)
	}
	var waiter pipes.Waiter
	if a.Blocking {
		waiter, s.resume = &s.sleeper, never
	}
	if instant := s.fpga.domain.Time(now); op == ir.PipeRead {
		ok = end.Get(instant, c.packet, waiter)
	} else {
		ok = end.Put(instant, c.packet, waiter)
	}
	if c.failures[s.action].pipe = nil; !ok {
		if c.failures[s.action] = (failure{end.Pipe, 1, now}); a.Blocking {
			return s.stall(stallOf(op), now)
		}
	}
	s.resume = 0
	a.Effect.Moved(t.frame, ok, c.packet)
	return true
}

// stepCall does any call on a ring in memory, and reservations on a FIFO. The stage stalls until
// the last step, whose reply is awaited further down the pipeline.
func (s *station) stepCall(a *pipeline.Action, t *token, end *pipes.End, now sim.Cycle) bool {
	c, f := s.calls, s.fpga
	for done := false; !done; {
		if c.phase != idle && !s.has(&c.reply.Reply, now) {
			if c.failures[s.action].pipe != nil && a.Blocking {
				return s.stall(stallOf(c.call.Op), now)
			}
			return s.stall(onMemory, now)
		}
		if c.phase != stepping {
			c.begin(a, t, end)
		}
		var err error
		if done, err = end.Step(&c.call, f.domain.Time(now), f.direct, &c.reply.Reply); err != nil {
			return s.body.launch.fail(err)
		}
		if c.phase = stepping; done && c.noteOutcome(s.action, end, now) && a.Blocking {
			c.phase, done = failing, false
			c.reply.Extend(f.domain.Time(now + 1))
		}
	}
	c.phase = idle
	a.Effect.EndPipe(t.frame, &c.request)
	if a.Unit >= 0 {
		p := &s.body.ports[a.Unit]
		*p.replies.Push(), c.reply = c.reply, p.newReply()
		t.frame[a.Ticket] = p.replies.Tail
	}
	return true
}

func (c *calls) begin(a *pipeline.Action, t *token, end *pipes.End) {
	v, r, call := a.Effect.Value, &c.request, &c.call
	a.Effect.BeginPipe(t.frame, r)
	call.Op, call.Scope, call.Pos, call.Lanes, call.Blocking = ir.PipeCall(v.Imm), v.Scope, v.Pos, 1, a.Blocking
	call.Numbers, call.IDs, call.Packets, call.Results = r.Numbers, r.IDs, r.Packets, r.Results
	end.Begin(call)
}

func (c *calls) noteOutcome(action int, end *pipes.End, now sim.Cycle) (failed bool) {
	f := &c.failures[action]
	if f.pipe = nil; c.call.Failed > 0 {
		*f = failure{end.Pipe, 1, now}
		if len(c.call.Numbers) > 0 {
			f.packets = int(c.call.Numbers[0])
		}
	}
	return f.pipe != nil
}
