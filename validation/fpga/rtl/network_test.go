package rtl

import (
	"math"
	"math/rand/v2"
	"slices"
)

// These follow testdata/types.sv.
const (
	mostKernels, mostCalls, mostChannels = 5, 5, 6
	read, write, show                    = 0, 1, 2
)

// A shape is what the OpenCL source fixes of a network.
type shape struct {
	family   string
	kernels  []kernel
	channels int
}

// A kernel is a loop. Each iteration makes a value from its number, and takes it through the calls.
type kernel struct {
	interval int
	calls    []call
	guarded  bool // its blocking calls are made in only some iterations
}

type call struct {
	kind, channel int
	blocking      bool
	mixes         int  // multiplications of the value before it
	lags          bool // it sits out the first iterations, as the reader of a feedback path must
}

var families = []string{"chain", "fork and join", "feedback", "non-blocking", "tangle"}

func newShape(family string, random *rand.Rand) *shape {
	s := &shape{family: family, kernels: make([]kernel, 3+random.IntN(mostKernels-2))}
	last, layout := len(s.kernels)-1, family
	if family == "non-blocking" {
		layout = families[random.IntN(3)]
	}
	polls := func() bool { return (family == "non-blocking" || family == "tangle") && random.IntN(3) == 0 }
	join := func(from, to int, lags bool) {
		writer, reader := &s.kernels[from], &s.kernels[to]
		if s.channels < mostChannels && max(len(writer.calls), len(reader.calls)) < mostCalls-1 {
			writer.calls = append(writer.calls, call{kind: write, channel: s.channels, blocking: !polls()})
			reader.calls = append(reader.calls, call{kind: read, channel: s.channels, blocking: !polls(), lags: lags})
			s.channels++
		}
	}
	for k := range last {
		join(k, k+1, false)
	}
	switch layout {
	case "fork and join":
		join(0, last, random.IntN(2) == 0)
	case "feedback":
		join(last, 0, true)
	case "tangle":
		for range 3 {
			from := random.IntN(last + 1)
			to := (from + 1 + random.IntN(last)) % (last + 1)
			join(from, to, to < from)
		}
	}
	for i := range s.kernels {
		k := &s.kernels[i]
		random.Shuffle(len(k.calls), func(a, b int) { k.calls[a], k.calls[b] = k.calls[b], k.calls[a] })
		if family != "tangle" {
			slices.SortStableFunc(k.calls, func(a, b call) int { return a.kind - b.kind })
		}
		k.guarded = slices.ContainsFunc(k.calls, func(c call) bool { return c.lags || !c.blocking })
		k.interval, k.calls = pick(random, 1, 1, 1, 2, 3, 5), append(k.calls, call{kind: show})
		for c := range k.calls {
			k.calls[c].mixes = pick(random, 0, 0, 1, 2)
		}
	}
	return s
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// A network is a shape with all that can be set after compiling.
type network struct {
	*shape
	packets, lag               int
	launchLatency, fifoLatency int
	pipe, multiply             float64
	depths, iterations         []int
}

func (s *shape) newNetwork(random *rand.Rand) *network {
	n := &network{
		shape: s, packets: 5 + random.IntN(30), lag: random.IntN(9),
		launchLatency: random.IntN(4), fifoLatency: pick(random, 1, 1, 2, 3, 5),
		pipe: pick(random, 0, 0.5, 1, 2), multiply: pick(random, 0, 0.5, 1, 2.5, 4),
	}
	shallowest := random.IntN(4) == 0
	for range s.channels {
		if shallowest {
			n.depths = append(n.depths, pick(random, 0, 0, 1))
		} else {
			n.depths = append(n.depths, pick(random, 0, 0, 1, 1, 2, 3, 4, 7, 12))
		}
	}
	for _, k := range s.kernels {
		iterations := n.packets
		if k.guarded {
			iterations += n.lag
		}
		if slices.ContainsFunc(k.calls, func(c call) bool { return c.kind != show && !c.blocking }) {
			iterations *= pick(random, 1, 3, 8)
		}
		n.iterations = append(n.iterations, iterations)
	}
	return n
}

// window gives the iterations in which a call is made.
func (n *network) window(c call) (first, limit int) {
	switch {
	case !c.blocking:
		return 0, math.MaxInt32
	case c.lags:
		return n.lag, n.lag + n.packets
	}
	return 0, n.packets
}

// stages places each call at the first whole stage that source order and its operand allow.
func (n *network) stages(k kernel) []int {
	var stages []int
	var stage, ready float64
	for _, c := range k.calls {
		if ready += float64(c.mixes) * n.multiply; c.kind != read {
			stage = max(stage, math.Ceil(ready))
		}
		if c.kind == read || !c.blocking {
			ready = max(ready, stage+n.pipe)
		}
		stages = append(stages, int(stage))
	}
	return stages
}

// A history is what was seen of a network's run.
type history struct {
	calls [mostKernels][mostCalls][]moment
	ends  [mostKernels]int // the cycle, or 0 for a kernel that is stuck
	fifos [mostChannels]counters
}

// A moment is when a call completed, with the value that it was given or, for a read, its iteration.
type moment struct{ cycle, value int }

type counters struct{ failedWrites, failedReads, peakFill, writerStalls, readerStalls int }

func (h *history) deadlocked(n *network) bool { return slices.Contains(h.ends[:len(n.kernels)], 0) }

func (h *history) moments() (count, lastCycle int) {
	for _, calls := range h.calls {
		for _, moments := range calls {
			if count += len(moments); len(moments) > 0 {
				lastCycle = max(lastCycle, moments[len(moments)-1].cycle)
			}
		}
	}
	return count, lastCycle
}
