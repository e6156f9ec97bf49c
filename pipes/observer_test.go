package pipes

import (
	"testing"

	"clsim/sim"
)

type sighting struct {
	at sim.Time
	State
}

func watch(p *Pipe) *[]sighting {
	seen := new([]sighting)
	p.Observe(func(at sim.Time, s State) { *seen = append(*seen, sighting{at / cycle, s}) })
	return seen
}

func TestARingStallsFromAFailedCallToTheNextSuccessOrTheLaunchsEnd(t *testing.T) {
	eachProtocol(t, func(t *testing.T, protocol string) {
		r := newRig(t, protocol, 4, 2)
		seen := watch(r.Pipe)
		for _, call := range []func(){
			func() { r.write(1, 2) }, func() { r.write(3) }, func() { r.write(3) }, func() { r.read(2) },
			func() { r.write(3) }, func() { r.read(1) }, func() { r.read(1) }, func() { equal(t, "closing", r.Close(), nil) },
		} {
			r.now += cycle
			call()
		}
		// A call's packets may move a step before it ends, so only each instant's last state counts.
		last := map[sim.Time]State{}
		for _, s := range *seen {
			last[s.at] = s.State
		}
		equal(t, "states", last, map[sim.Time]State{
			1: {2, 0, false, false}, 2: {2, 0, true, false}, 4: {2, 2, true, false},
			5: {3, 2, false, false}, 6: {3, 3, false, false}, 7: {3, 3, false, false},
		})
		equal(t, "before closing", (*seen)[len(*seen)-2], sighting{7, State{3, 3, false, true}})
	})
}

func TestAFIFOStallsWhileACallWaits(t *testing.T) {
	r := newFIFO(t, 1, 1)
	seen := watch(r.Pipe)
	writer, reader := r.putter(7), r.getter()
	reader.poll(0)
	writer.block(1)
	writer.block(2)
	reader.poll(5)
	writer.block(5)
	equal(t, "states", *seen, []sighting{
		{0, State{0, 0, false, true}}, {1, State{1, 0, false, true}}, {2, State{1, 0, true, true}},
		{5, State{1, 1, true, false}}, {5, State{2, 1, false, false}},
	})
}
