package pipes

// outside is the world beyond the device, where it is at one end of a pipe.
type outside struct {
	supply []byte
	drain  func(packets []byte)
	buffer []byte
}

// Supply makes the outside world the pipe's writer: whenever there is room, the pipe is filled at
// once from packets, after any that were supplied earlier. It keeps the slice and does not change
// it. A FIFO of depth 0 then holds one packet.
func (p *Pipe) Supply(packets []byte) {
	o := &p.order
	if left := o.outside.supply; len(left) > 0 {
		packets = append(left[:len(left):len(left)], packets...)
	}
	o.outside.supply, o.capacity = packets, max(o.capacity, 1)
	o.refill()
	o.announce()
}

// Drain makes the outside world the pipe's reader: w gets all packets as soon as they are
// committed, in a slice that it must not keep.
func (p *Pipe) Drain(w func(packets []byte)) {
	o := &p.order
	o.outside.drain, o.capacity = w, max(o.capacity, 1)
	o.drain()
	o.announce()
}

func (o *order) refill() {
	size, s := o.store.packetBytes, &o.sides[writing]
	n := min(o.room(), uint64(len(o.outside.supply))/size)
	if n == 0 || !s.open.Empty() {
		return
	}
	o.store.write(s.claimed, o.outside.supply[:n*size])
	o.outside.supply = o.outside.supply[n*size:]
	s.claimed += n
	o.showWrites(s.claimed)
	if o.fifo != nil {
		o.wake(reading)
	}
}

func (o *order) drain() {
	s, last := &o.sides[reading], o.sides[writing].settled
	if s.claimed == last || !s.open.Empty() {
		return
	}
	bytes := int((last - s.claimed) * o.store.packetBytes)
	if bytes > len(o.outside.buffer) {
		o.outside.buffer = make([]byte, bytes)
	}
	o.store.read(s.claimed, o.outside.buffer[:bytes])
	o.store.release(last)
	s.claimed, s.settled, s.shown = last, last, last
	o.showWrites(last)
	o.outside.drain(o.outside.buffer[:bytes])
	if o.fifo != nil {
		o.wake(writing)
	}
}

// showWrites makes the packets before a number readable at once.
func (o *order) showWrites(before uint64) {
	o.sides[writing].settled, o.sides[writing].shown = before, before
	if f := o.fifo; f != nil {
		f.transit.Head = f.transit.Tail
	}
	o.changes++
}
