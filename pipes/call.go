package pipes

import (
	"clsim/internal/opencl/ir"
	"clsim/mem"
	"clsim/sim"
)

// A Pipe holds packets in order.
type Pipe struct{}

// An End is one launch's use of a pipe.
type End struct {
	Pipe *Pipe
}

// A Call is one pipe function, called together by some lanes of a wavefront. A call by a
// sub-group or work-group has one lane. The slices have an element for each lane, and the
// device reuses them from call to call.
type Call struct {
	Op      ir.PipeCall
	Scope   ir.Scope
	Pos     ir.Pos
	Lanes   int
	Numbers []uint32 // the count to reserve, or the index into a reservation
	IDs     []uint64 // of the reservations to use or commit
	Packets []byte   // back to back: given by a write, filled by a read
	Results []uint64 // filled with each lane's status, id or number of packets

	// Failed is the number of lanes that found the pipe full or empty.
	Failed int
}

// Begin starts a call, which must then be stepped to its end.
func (e *End) Begin(c *Call) {}

// Step does the part of the call that happens now, and sends that part's requests to port, to
// be answered in reply. Unless it returns true, the caller steps again once the reply is complete.
// When it returns true the results are filled in; the last requests, which move the packets,
// may still be in flight. An error is a misuse that the standard leaves undefined.
func (e *End) Step(c *Call, now sim.Time, port mem.Port, reply *mem.Reply) (done bool, err error) {
	return true, nil
}

// Changes counts the times that anything a call could observe has changed.
func (p *Pipe) Changes() uint64 { return 0 }
