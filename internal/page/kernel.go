package page

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"clsim/host"
	"clsim/internal/human"
	"clsim/sim"
)

// The states that a kernel's time is spent in.
const (
	working = iota
	onMemory
	onFull
	onEmpty
	atBarrier
	states
)

var (
	stateNames  = [states]string{"working", "memory", "pipe full", "pipe empty", "barrier"}
	stateStyles = [states]int{2, 0, 1, 4, 3}
)

// A kernel is launches that are shown as one: repeats, or the copies of an array.
type kernel struct {
	name     string
	launches []*host.LaunchResult
	copies   map[string]bool // the launches' names
	spent    [states]sim.Cycle
	seconds  float64
	pipes    map[string]use
}

// A use is what calls were made on a pipe. A kernel that has the pipe may have made none.
type use struct{ writes, reads bool }

// group gathers the measured and autorun launches whose names fold to the same.
func (r *run) group(fold func(string) string) (kernels []*kernel) {
	byName := map[string]*kernel{}
	for i := range r.Launches {
		l := &r.Launches[i]
		if !l.Measured && !l.Autorun {
			continue
		}
		k := byName[fold(l.Name)]
		if k == nil {
			k = &kernel{name: fold(l.Name), copies: map[string]bool{}, pipes: map[string]use{}}
			byName[k.name], kernels = k, append(kernels, k)
		}
		k.launches, k.copies[l.Name], k.seconds = append(k.launches, l), true, k.seconds+l.Seconds
		for state, cycles := range [states]sim.Cycle{l.Cycles.Issuing, l.Cycles.Memory, l.Cycles.PipeFull, l.Cycles.PipeEmpty, l.Cycles.Barrier} {
			k.spent[state] += cycles
		}
		for name, calls := range l.Pipes {
			u := k.pipes[fold(name)]
			k.pipes[fold(name)] = use{u.writes || calls.Written+calls.FailedWrites > 0, u.reads || calls.Read+calls.FailedReads > 0}
		}
	}
	return kernels
}

func (k *kernel) share(state int) float64 {
	var all sim.Cycle
	for _, cycles := range k.spent {
		all += cycles
	}
	return fraction(k.spent[state], all)
}

func (k *kernel) pipeWait() float64 { return k.share(onFull) + k.share(onEmpty) }

func (k *kernel) label() string {
	if len(k.launches) > 1 {
		return k.name + " ×" + human.Int(len(k.launches))
	}
	return k.name
}

// ranked are the states that took any time, the longest first.
func (k *kernel) ranked() (order []int) {
	for state, cycles := range k.spent {
		if cycles > 0 {
			order = append(order, state)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(k.spent[b], k.spent[a]) })
	return order
}

func (k *kernel) tip() string {
	lines := []string{k.label() + " on " + k.launches[0].Device}
	for _, state := range k.ranked() {
		lines = append(lines, stateNames[state]+": "+human.Percent(k.share(state)))
	}
	return strings.Join(lines, "\n")
}

// A bundle is pipes that are shown as one. Its shares are their means, but for peak.
type bundle struct {
	name                    string
	pipes                   []host.PipeResult
	mean, peak, full, empty float64
}

func (b *bundle) label() string {
	if len(b.pipes) > 1 {
		return b.name + " ×" + human.Int(len(b.pipes))
	}
	return b.name
}

func (r *run) bundles(fold func(string) string) (bundles []*bundle) {
	byName := map[string]*bundle{}
	for _, name := range slices.Sorted(maps.Keys(r.Pipes)) {
		b := byName[fold(name)]
		if b == nil {
			b = &bundle{name: fold(name)}
			byName[b.name], bundles = b, append(bundles, b)
		}
		b.pipes = append(b.pipes, r.Pipes[name])
	}
	for _, b := range bundles {
		// An array often has spare elements at its edge, which would thin the means.
		if used := slices.DeleteFunc(slices.Clone(b.pipes), unused); len(used) > 0 {
			b.pipes = used
		}
		for _, p := range b.pipes {
			n := float64(len(b.pipes))
			b.mean += fraction(p.MeanFill, float64(p.Packets)) / n
			b.peak = max(b.peak, fraction(p.PeakFill, int64(p.Packets)))
			b.full += r.ofRun(p.FullCycles) / n
			b.empty += r.ofRun(p.EmptyCycles) / n
		}
	}
	return bundles
}

func unused(p host.PipeResult) bool { return p.PeakFill+p.Written+p.FailedWrites+p.FailedReads == 0 }

func (r *run) ofRun(cycles sim.Cycle) float64 { return min(1, fraction(cycles, r.Summary.Cycles)) }

// A view is a run folded until it is small enough to draw.
type view struct {
	fold    func(string) string
	kernels []*kernel
	bundles []*bundle
}

var (
	indices = regexp.MustCompile(`(\[\d+\])+$`)
	numbers = regexp.MustCompile(`\d+`)
)

func withoutIndices(name string) string { return indices.ReplaceAllString(name, "[]") }

// view folds nothing in a small run, arrays in a larger one, and then names that differ in a number.
func (r *run) view() (v view) {
	for _, level := range []struct {
		fold func(string) string
		most int
	}{
		{func(name string) string { return name }, 13},
		{withoutIndices, 30},
		{func(name string) string { return numbers.ReplaceAllString(withoutIndices(name), "#") }, 0},
	} {
		if v = (view{level.fold, r.group(level.fold), r.bundles(level.fold)}); len(v.kernels)+len(v.bundles) <= level.most {
			break
		}
	}
	return v
}
