package sim

// Withdraw takes back all of the domain's wake-ups, and tells each in the order that they would have
// come. It is called between runs. Scheduling them again in that order undoes it.
func (d *Domain) Withdraw(tell func(at Cycle, who Waker)) {
	w := &d.wheel
	for at, ok := w.next(); ok; at, ok = w.next() {
		if at-w.now >= wheelSize {
			tell(at, w.far.pop().who)
			continue
		}
		i := uint64(at) % wheelSize
		for _, who := range w.slots[i] {
			tell(at, who)
		}
		w.slots[i], w.spare = nil, append(w.spare, w.slots[i][:0])
		w.occupied[i/64] &^= 1 << (i % 64)
	}
	d.due = never
}
