package pipes

import (
	"clsim/mem"
	"clsim/sim"
)

// An FPGA makes a Put or Get at each end of each FIFO in nearly every cycle. So the two spell out
// the usual case, where nothing is reserved and nobody waits, and leave all others to offer.

// Put writes one packet to a FIFO, and reports whether it has. With a nil w the call is
// non-blocking. Otherwise false means that w waits, and will be told when to call again.
// The instants of a FIFO's calls must not go back.
func (e *End) Put(now sim.Time, packet []byte, w Waiter) bool {
	o := &e.Pipe.order
	o.tick(now)
	f, s := o.fifo, &o.sides[writing]
	n, t := s.claimed, &f.transit
	at := n * o.store.packetBytes
	if n-o.sides[reading].shown >= o.capacity || n != s.settled || at+uint64(len(packet)) > s.window.end ||
		f.lines[writing].calls|f.lines[reading].calls != 0 || t.Full() || o.outside.drain != nil || o.observer != nil {
		return o.offer(e, writing, packet, w)
	}
	s.claimed, s.settled = n+1, n+1
	*t.At(t.Tail) = arrival{n + 1, max(now, f.filled) + f.latency}
	t.Tail++
	e.Written++
	o.changes++
	copyPacket(s.window.chunk[at%chunkBytes:], packet)
	return true
}

// Get is like Put, but reads. A non-blocking call that fails zeroes the packet.
func (e *End) Get(now sim.Time, packet []byte, w Waiter) bool {
	o := &e.Pipe.order
	o.tick(now)
	f, s := o.fifo, &o.sides[reading]
	n := s.claimed
	at := n * o.store.packetBytes
	if n == o.sides[writing].shown || n != s.settled || at+uint64(len(packet)) > s.window.end ||
		f.lines[writing].calls|f.lines[reading].calls|len(o.outside.supply) != 0 || o.observer != nil {
		return o.offer(e, reading, packet, w)
	}
	s.claimed, s.settled = n+1, n+1
	e.Read++
	e.ReadBytes += mem.Bytes(len(packet))
	o.changes++
	copyPacket(packet, s.window.chunk[at%chunkBytes:][:len(packet)])
	return true
}

// copyPacket spares the commonest size a call.
func copyPacket(to, packet []byte) {
	if len(packet) == 4 {
		*(*[4]byte)(to) = [4]byte(packet)
	} else {
		copy(to, packet)
	}
}
