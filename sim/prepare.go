package sim

import (
	"unsafe"

	"clsim/internal/hostmem"
)

// A preparer is a Waker that can have the host start loading what it will touch, so that the load
// overlaps another's wake-up. Prepare may be called at any time or never, and changes nothing.
type preparer interface{ Prepare() }

// fireMany wakes a slot's list. Of thousands of wavefronts few are in the host's cache, so it fetches
// the first two lines of each Waker three wake-ups early, and has it prepare one early.
func (w *wheel) fireMany(i uint64) {
	list, following := &w.slots[i%wheelSize], &w.slots[(i+1)%wheelSize]
	hostmem.Prefetch(unsafe.SliceData(w.slots[(i+3)%wheelSize]))
	for n := 0; n < len(*list); n++ {
		if who := peek(list, following, n+3); who != nil {
			head := (*[2]*byte)(unsafe.Pointer(who))[1]
			hostmem.PrefetchPairs(head, head)
		}
		if who := peek(list, following, n+1); who != nil {
			if p, ok := (*who).(preparer); ok {
				p.Prepare()
			}
		}
		(*list)[n].Wake()
	}
}

// peek is element n of two lists laid end to end, or nil.
func peek(first, second *[]Waker, n int) *Waker {
	if uint(n) < uint(len(*first)) {
		return &(*first)[n]
	}
	if n -= len(*first); uint(n) < uint(len(*second)) {
		return &(*second)[n]
	}
	return nil
}
