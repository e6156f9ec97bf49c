package gpu

import (
	"math/bits"

	"clsim/sim"
)

// A timeSum adds spans over thousands of wavefronts, which would overflow a sim.Time within a
// simulated second.
type timeSum struct{ high, low uint64 }

func (s *timeSum) add(span sim.Time) {
	var carry uint64
	s.low, carry = bits.Add64(s.low, uint64(span), 0)
	s.high += carry
}

func (s *timeSum) cycles(cycle sim.Time) sim.Cycle {
	quotient, _ := bits.Div64(s.high%uint64(cycle), s.low, uint64(cycle))
	return sim.Cycle(quotient)
}
