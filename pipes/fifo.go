package pipes

import (
	"clsim/internal/queue"
	"clsim/mem"
	"clsim/sim"
)

// A fifo is what the fifo placement adds to a pipe's order. Calls at one instant are in one cycle.
type fifo struct {
	*Fabric
	transit queue.Queue[arrival]
	filled  sim.Time  // when the fabric has moved all the packets written so far
	lines   [2]line   // by direction
	claimed [2]uint64 // by each side before this cycle

	// At depth 0, a read that failed asks for one packet.
	demand      bool
	demandSince sim.Time
}

// An arrival is when the packets before a number become readable.
type arrival struct {
	before uint64
	at     sim.Time
}

// OnChip reports whether the pipe is a FIFO.
func (p *Pipe) OnChip() bool { return p.order.fifo != nil }

// InTransit reports whether packets will become readable after now with no further call. Until
// they have, a reader that polls is not stuck, though Changes stands still.
func (p *Pipe) InTransit(now sim.Time) bool {
	f := p.order.fifo
	return f != nil && !f.transit.Empty() && f.transit.At(f.transit.Tail-1).at > now
}

// put adds a packet for which there is room.
func (o *order) put(e *End, packet []byte) {
	s := &o.sides[writing]
	o.store.write(s.claimed, packet)
	s.window = o.store.window(s.claimed)
	e.Written++
	if s.takeOne(e) {
		o.send(max(o.now(), o.fifo.filled) + o.fifo.latency)
	}
	o.changes++
}

// get removes a packet that is readable.
func (o *order) get(e *End, packet []byte) {
	s := &o.sides[reading]
	o.store.read(s.claimed, packet)
	s.window = o.store.window(s.claimed)
	e.Read++
	e.ReadBytes += mem.Bytes(len(packet))
	if s.takeOne(e) {
		o.store.release(s.settled)
		o.free()
	}
	o.changes++
}

// takeOne claims and commits a packet. It reports false if an earlier reservation holds it up.
func (s *side) takeOne(e *End) (settled bool) {
	s.claimed++
	if s.open.Empty() {
		s.settled++
		return true
	}
	*s.open.Push() = reservation{run: run{count: 1}, committed: true, end: e}
	return false
}

// send starts the packets that writers have just settled on their way.
func (o *order) send(arrives sim.Time) {
	if o.outside.drain != nil {
		o.drain()
		return
	}
	f := o.fifo
	*f.transit.Push() = arrival{o.sides[writing].settled, arrives}
	if f.lines[reading].calls > 0 {
		o.wake(reading)
	}
}

// free follows the settling of reads.
func (o *order) free() {
	if len(o.outside.supply) > 0 {
		o.refill()
	}
	if o.fifo.lines[writing].calls > 0 {
		o.wake(writing)
	}
}
