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
		i := uint32(at) % wheelSize
		for w.last[i] != i {
			tell(at, w.pop(i))
		}
		w.occupied[i/64] &^= 1 << (i % 64)
	}
	d.due = never
}
