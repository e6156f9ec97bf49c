package sim

import (
	"math/rand/v2"
	"testing"
)

func TestAnInstantsCycleIsItsQuotientRoundedUp(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, clock := range []Hz{1, 1e6, 1.98e9, 1309.5e6, 1e12} {
		d := NewEngine().NewDomain("Test", clock)
		for range 10000 {
			cycle := Cycle(random.Int64N(int64(never/2/d.period))>>random.IntN(40)) + 1
			if at := d.Time(cycle); d.Cycle(at-1) != cycle || d.Cycle(at) != cycle || d.Cycle(at+1) != cycle+1 {
				t.Fatalf("at %g Hz, the instants round cycle %d are in %d, %d and %d", clock, cycle, d.Cycle(at-1), d.Cycle(at), d.Cycle(at+1))
			}
		}
	}
}
