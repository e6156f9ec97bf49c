package exec

import (
	"unsafe"

	"clsim/internal/hostmem"
)

// Upcoming is where the unconsumed trace starts, for a timing model to prefetch and not to read.
func (w *Wave) Upcoming() *uint64 {
	if w.cursor < len(w.trace) {
		return &w.trace[w.cursor]
	}
	return unsafe.SliceData(w.trace)
}

// PrefetchStart has the host start loading what the wavefront needs in order to run.
func (w *Wave) PrefetchStart() {
	hostmem.PrefetchLines(w, uint(unsafe.Offsetof(w.poll))/hostmem.LineBytes+1)
}

// prefetchNeighbours is told of a dense access to global memory. The next wavefront, and this one's
// like in the next work-group, will probably want the bytes that follow.
func (w *Wave) prefetchNeighbours(data unsafe.Pointer, size uint) {
	lines := (size + hostmem.LineBytes - 1) / hostmem.LineBytes
	hostmem.PrefetchPast(data, size, lines)
	if w.index == 0 {
		hostmem.PrefetchPast(data, size*uint(len(w.group.Waves)), lines)
	}
}
