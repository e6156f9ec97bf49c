package cpu

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"clsim/sim"
)

// timing is the parameters as spans of time.
type timing struct {
	cycle, issue    sim.Time
	atomic, penalty sim.Time
	latency         [numClasses]sim.Time
	pools           []pool
}

// A pool is a set of ports that some class can use. All operations that can go nowhere else share
// it, so it gives the time for which one of each class holds the whole pool.
type pool [numClasses]sim.Time

func newTiming(p *Params, cycle sim.Time) timing {
	span := func(cycles float64) sim.Time { return sim.Time(math.Round(cycles * float64(cycle))) }
	t := timing{
		cycle: cycle, issue: span(1 / p.IssueWidth),
		atomic: sim.Time(p.AtomicLatency) * cycle, penalty: sim.Time(p.Predictor.Penalty) * cycle,
	}
	operations := p.Operations.byClass()
	var ports [numClasses][]string
	for class, op := range operations {
		t.latency[class] = sim.Time(op.Latency) * cycle
		ports[class] = slices.Compact(slices.Sorted(strings.FieldsSeq(op.Ports)))
	}
	for _, all := range ports {
		var made pool
		for class, own := range ports {
			if !slices.ContainsFunc(own, func(port string) bool { return !slices.Contains(all, port) }) {
				made[class] = span(cmp.Or(operations[class].Interval, 1) / float64(len(all)))
			}
		}
		if !slices.Contains(t.pools, made) {
			t.pools = append(t.pools, made)
		}
	}
	return t
}

// A hold is a segment's use of a pool.
type hold struct {
	pool int
	span sim.Time
}

func (t *timing) holds(c counts) (holds []hold) {
	for i, pool := range t.pools {
		var span sim.Time
		for class, n := range c {
			span += sim.Time(n) * pool[class]
		}
		if span > 0 {
			holds = append(holds, hold{i, span})
		}
	}
	return holds
}
