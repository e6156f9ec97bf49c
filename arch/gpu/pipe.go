package gpu

import (
	"slices"

	"clsim/internal/opencl/exec"
	"clsim/internal/opencl/ir"
	"clsim/pipes"
	"clsim/sim"
)

// A pipeCall is a wavefront's call in progress.
type pipeCall struct {
	pipes.Call
	end   *pipes.End
	began sim.Time
	slot  int
	sent  bool // its last step is waiting for a reply
	more  bool // some lanes have yet to make the call
}

// A failure is a wavefront's latest pipe call, if that found the pipe full or empty.
type failure struct {
	end     *pipes.End // nil if it succeeded
	empty   bool
	packets int
	pos     ir.Pos
	at      sim.Time
}

// wait is what the time of the latest call went on.
func (f *failure) wait() wait {
	switch {
	case f.end == nil:
		return forMemory
	case f.empty:
		return forPackets
	}
	return forRoom
}

// turnTaker is a wave in its part as one that waits for its turn at a channel.
type turnTaker wave

func (t *turnTaker) Wake() { (*wave)(t).sleep(t.gpu.engine.Now()) }

func (w *wave) approachCall() bool {
	switch w.exec.Approach((*turnTaker)(w)) {
	case exec.RunOthers:
		w.phase = fetching
		return true
	case exec.AwaitTurn:
		w.phase = queueing
		return false
	}
	return w.beginCall()
}

// accountQueueing counts the wait for a turn so far as one for the channel.
func (w *wave) accountQueueing(now sim.Time) {
	why := forRoom
	if ir.PipeCall(w.plan.segment.At.Imm) == ir.PipeRead {
		why = forPackets
	}
	w.launch.waited(w.plan.stopLine, why, now-w.time)
	w.time = now
}

func (w *wave) beginCall() bool {
	request := w.exec.BeginPipe()
	if !w.healthy() {
		return false
	}
	if w.call == nil {
		w.call = new(pipeCall)
	}
	c, v := w.call, w.plan.segment.At
	c.Op, c.Scope, c.Pos, c.Lanes = ir.PipeCall(v.Imm), v.Scope, v.Pos, len(request.Results)
	c.Blocking = v.Blocking
	c.Numbers, c.IDs, c.Packets, c.Results = request.Numbers, request.IDs, request.Packets, request.Results
	c.end, c.began, c.sent, c.slot = w.launch.Pipes[request.Arg], w.time, false, w.plan.stopSlot
	if c.Op == ir.PipeWriteAt { // its status does not wait for the packet to be stored
		c.slot = storeSlot
		w.stores++
	}
	w.slotLines[c.slot] = w.plan.stopLine
	w.launch.ledger.Charge(w.plan.stopLine, c.end, &c.Call)
	c.end.Begin(&c.Call)
	w.phase = calling
	return true
}

func (w *wave) stepCall(now sim.Time) bool {
	c := w.call
	if c.sent {
		if !w.await(1 << c.slot) {
			return false
		}
		if w.time > now {
			w.sleep(w.time)
			return false
		}
	}
	w.time = now
	done, err := c.end.Step(&c.Call, now, w.unit.port, &w.slots[c.slot])
	if err != nil {
		w.gpu.fail(w.launch, err)
		return false
	}
	if c.sent = true; !done {
		return true
	}
	c.more = !w.exec.EndPipe()
	if c.Failed > 0 {
		w.noteFailure()
		w.phase = failing
		return true
	}
	w.failure.end = nil
	w.endCall()
	return true
}

func (w *wave) noteFailure() {
	c := w.call
	w.failure = failure{end: c.end, empty: c.Op == ir.PipeRead || c.Op == ir.PipeReserveRead, packets: 1, pos: c.Pos, at: w.time}
	if len(c.Numbers) > 0 {
		w.failure.packets = int(slices.Max(c.Numbers))
	}
}

func (w *wave) endFailedCall(now sim.Time) bool {
	if !w.await(1 << w.call.slot) {
		return false
	}
	if w.call.Blocking {
		w.occupy(&w.launch.kernel.retry, now)
		w.launch.lines[w.plan.stopLine].retries++
	}
	w.endCall()
	return true
}

func (w *wave) endCall() {
	w.launch.waited(w.plan.stopLine, w.failure.wait(), w.time-w.call.began)
	if w.phase = fetching; w.call.more {
		w.phase = stopping
	}
}
