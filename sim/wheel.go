package sim

import (
	"math/bits"
)

// wheelSize covers a loaded DRAM access, so that few wake-ups reach the heap.
const wheelSize = 4096

// wheel holds a domain's wake-ups. Those of one cycle come out in a fixed order.
//
// Each slot is a list of entries. The first wheelSize entries are only the lists' heads, and a list's last
// entry links to the next slot's head. So adding needs no decision, and the coming wake-ups are one chain.
type wheel struct {
	now      Cycle
	links    []uint32 // by entry
	wakers   []Waker  // by entry, after the heads
	spare    uint32   // a list of entries that ends with 0; the latest to fire is first
	near     int      // wake-ups in the slots
	last     [wheelSize]uint32
	occupied [wheelSize / 64]uint64
	far      farHeap
	pushed   uint64
}

func (w *wheel) init() {
	w.links = make([]uint32, wheelSize)
	for i := range uint32(wheelSize) {
		w.links[i], w.last[i] = (i+1)%wheelSize, i
	}
}

func (w *wheel) add(at Cycle, who Waker) {
	n, links := w.spare, w.links
	if n == 0 || at-w.now >= wheelSize {
		w.addRarely(at, who)
		return
	}
	i := uint32(at) % wheelSize
	w.spare, links[n] = links[n], (i+1)%wheelSize
	links[w.last[i]], w.last[i] = n, n
	w.occupied[i/64] |= 1 << (i % 64)
	w.near++
	w.wakers[n-wheelSize] = who
}

func (w *wheel) addRarely(at Cycle, who Waker) {
	if at-w.now >= wheelSize {
		w.pushed++
		w.far.push(farWake{at, w.pushed, who})
		return
	}
	w.spare, w.links, w.wakers = uint32(len(w.links)), append(w.links, 0), append(w.wakers, nil)
	w.add(at, who)
}

// pop takes the first wake-up of a slot that has one.
func (w *wheel) pop(slot uint32) Waker {
	n, last := w.links[slot], w.last[slot]
	if last == n {
		last = slot
	}
	w.links[slot], w.links[n], w.spare, w.last[slot] = w.links[n], w.spare, n, last
	w.near--
	return w.wakers[n-wheelSize]
}

// next is the earliest cycle that has a wake-up.
func (w *wheel) next() (Cycle, bool) {
	for ahead := Cycle(0); w.near > 0; {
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
	i := uint32(w.now) % wheelSize
	for w.last[i] != i {
		who := w.pop(i)
		if _, isLight := who.(light); !isLight && len(w.wakers) > crowd {
			w.prepare(i)
		}
		who.Wake()
	}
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
