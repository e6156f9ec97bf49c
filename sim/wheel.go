package sim

import (
	"math/bits"
)

// wheelSize covers a loaded DRAM access, so that few wake-ups reach the heap.
const wheelSize = 4096

// wheel holds a domain's wake-ups. Those of one cycle come out in a fixed order.
type wheel struct {
	now      Cycle
	slots    [wheelSize][]Waker
	occupied [wheelSize / 64]uint64
	spare    [][]Waker // lists that have fired; the latest is still in the host's cache
	far      farHeap
	pushed   uint64
}

func (w *wheel) add(at Cycle, who Waker) {
	list := &w.slots[uint64(at)%wheelSize]
	if n := len(*list); n < cap(*list) && at-w.now < wheelSize {
		*list = (*list)[:n+1]
		(*list)[n] = who
		return
	}
	w.addFirst(at, who)
}

// addFirst is add where no list has room.
func (w *wheel) addFirst(at Cycle, who Waker) {
	if at-w.now >= wheelSize {
		w.pushed++
		w.far.push(farWake{at, w.pushed, who})
		return
	}
	i := uint64(at) % wheelSize
	list := w.slots[i]
	if n := len(w.spare); list == nil && n > 0 {
		list, w.spare = w.spare[n-1], w.spare[:n-1]
	}
	w.slots[i] = append(list, who)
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
		f := w.far.pop()
		w.add(f.at, f.who)
	}
}

// fire wakes everything due now, including what those wake-ups add to this cycle.
func (w *wheel) fire() {
	i := uint64(w.now) % wheelSize
	if len(w.slots[i]) > 1 {
		w.fireMany(i)
	} else {
		for n := 0; n < len(w.slots[i]); n++ {
			w.slots[i][n].Wake()
		}
	}
	w.slots[i], w.spare = nil, append(w.spare, w.slots[i][:0])
	w.occupied[i/64] &^= 1 << (i % 64)
}

type farWake struct {
	at    Cycle
	order uint64
	who   Waker
}

func (f *farWake) before(g *farWake) bool { return f.at < g.at || f.at == g.at && f.order < g.order }

// farHeap is a binary heap. container/heap would allocate for each wake-up.
type farHeap []farWake

func (h *farHeap) push(f farWake) {
	*h = append(*h, f)
	h.rise(len(*h)-1, f)
}

// rise puts f at or above the vacant place i.
func (h farHeap) rise(i int, f farWake) {
	for ; i > 0 && f.before(&h[(i-1)/2]); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = f
}

func (h *farHeap) pop() farWake {
	all, last, i := *h, len(*h)-1, 0
	first := all[0]
	for child := 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && all[child+1].before(&all[child]) {
			child++
		}
		all[i] = all[child]
	}
	all.rise(i, all[last])
	*h = all[:last]
	return first
}
