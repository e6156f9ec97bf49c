package sim

import (
	"container/heap"
	"math/bits"
)

// wheelSize covers a loaded DRAM access, so that few wake-ups reach the heap.
const wheelSize = 4096

// wheel holds a domain's wake-ups. Those of one cycle come out in a fixed order.
type wheel struct {
	now      Cycle
	slots    [wheelSize][]Waker
	occupied [wheelSize / 64]uint64
	far      farHeap
	pushed   uint64
}

func (w *wheel) add(at Cycle, who Waker) {
	if at-w.now >= wheelSize {
		w.pushed++
		heap.Push(&w.far, farWake{at, w.pushed, who})
		return
	}
	i := uint64(at) % wheelSize
	w.slots[i] = append(w.slots[i], who)
	w.occupied[i/64] |= 1 << (i % 64)
}

// next is the earliest cycle that has a wake-up.
func (w *wheel) next() (Cycle, bool) {
	for ahead := Cycle(0); ahead < wheelSize; {
		i := uint64(w.now+ahead) % wheelSize
		if word := w.occupied[i/64] >> (i % 64); word != 0 {
			return w.now + ahead + Cycle(bits.TrailingZeros64(word)), true
		}
		ahead += Cycle(64 - i%64)
	}
	if len(w.far) > 0 {
		return w.far[0].at, true
	}
	return 0, false
}

// advance moves to a cycle no later than next, and takes in the wake-ups that are now near.
func (w *wheel) advance(to Cycle) {
	w.now = to
	for len(w.far) > 0 && w.far[0].at-to < wheelSize {
		f := heap.Pop(&w.far).(farWake)
		w.add(f.at, f.who)
	}
}

// fire wakes everything due now, including what those wake-ups add to this cycle.
func (w *wheel) fire() {
	i := uint64(w.now) % wheelSize
	for n := 0; n < len(w.slots[i]); n++ {
		w.slots[i][n].Wake()
	}
	w.slots[i] = w.slots[i][:0]
	w.occupied[i/64] &^= 1 << (i % 64)
}

type farWake struct {
	at    Cycle
	order uint64
	who   Waker
}

type farHeap []farWake

func (h farHeap) Len() int      { return len(h) }
func (h farHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h farHeap) Less(i, j int) bool {
	return h[i].at < h[j].at || h[i].at == h[j].at && h[i].order < h[j].order
}
func (h *farHeap) Push(x any) { *h = append(*h, x.(farWake)) }
func (h *farHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
