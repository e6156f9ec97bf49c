package sim

import (
	"unsafe"

	"clsim/internal/hostmem"
)

// A preparer is a Waker that can have the host start loading what it will touch, so that the load
// overlaps another's wake-up. Prepare may be called at any time or never, and changes nothing.
type preparer interface{ Prepare() }

// headLines of a Waker are loaded before it is asked to prepare.
const headLines = 2

// fireMany wakes a slot's list. Of thousands of wavefronts few are in the host's cache, so it
// fetches each Waker three wake-ups early, and has it prepare one early.
func (w *wheel) fireMany(i uint64) {
	following := w.slots[(i+1)%wheelSize]
	hostmem.Prefetch(unsafe.SliceData(w.slots[(i+3)%wheelSize]))
	for n := 0; n < len(w.slots[i]); n++ {
		list := w.slots[i]
		if who := peek(list, following, n+3); who != nil {
			hostmem.PrefetchEvery((*[2]unsafe.Pointer)(unsafe.Pointer(who))[1], hostmem.LineBytes, headLines)
		}
		if who := peek(list, following, n+1); who != nil {
			if p, ok := (*who).(preparer); ok {
				p.Prepare()
			}
		}
		list[n].Wake()
	}
}

// peek is element n of two lists laid end to end, or nil.
func peek(first, second []Waker, n int) *Waker {
	if n < len(first) {
		return &first[n]
	}
	if n -= len(first); n < len(second) {
		return &second[n]
	}
	return nil
}
