package gpu

import (
	"math/bits"
	"unsafe"

	"clsim/internal/hostmem"
	"clsim/mem"
)

// A wavefront has usually left the host's cache by the time it wakes, so what it will touch is asked
// for early. Nothing in this file changes what is simulated.

// Prepare is called by the domain shortly before Wake.
func (w *wave) Prepare() {
	if w.plan == nil {
		w.exec.PrefetchStart()
		hostmem.PrefetchLines(w.upcoming, 2)
		hostmem.PrefetchLines(&w.slots, uint(unsafe.Sizeof(w.slots)+unsafe.Sizeof(w.slotLines))/hostmem.LineBytes)
		return
	}
	hostmem.PrefetchLines(w.exec, 2)
	hostmem.PrefetchLines(w.upcoming, 2)
	for slots := w.awaited; slots != 0; slots &= slots - 1 {
		hostmem.Prefetch(&w.slots[bits.TrailingZeros8(slots)])
	}
}

// Anticipate is told that one of the wavefront's slots will soon be resolved.
func (s *scoreboard) Anticipate() *mem.Reply {
	hostmem.Prefetch(s)
	return nil
}

// foresee tells the caches of all of a step's requests before the first is made.
func (w *wave) foresee(s *step) {
	trace := w.exec.Unconsumed()
	for i := range s.accesses {
		// The cache sees to a gather or a scatter itself.
		if blocks := w.touched(trace, &s.accesses[i]).Blocks; len(blocks) > 0 && len(blocks) <= fewBlocks {
			w.unit.gatherer.Foresee(blocks, s.accesses[i].kind)
		}
	}
}
