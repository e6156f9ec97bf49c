// Package steady finds out whether a model's timing has come round to where it was some cycles ago,
// and then moves it on by any number of such periods at once.
//
// Each part of the model lists its state in a Survey. The one list serves both to compare and to
// move on, so the two cannot disagree.
package steady

import (
	"math"
	"slices"
	"unsafe"

	"clsim/sim"
)

// A Survey is a model's state between two cycles.
type Survey struct {
	Now     sim.Cycle // the cycle that has just ended
	cycle   sim.Time
	figures []figure
	values  []int64
	things  []any
	refused bool
}

// A figure is a variable that may grow by the same amount in each period.
type figure struct {
	at    *int64
	value int64
	kind  kind
}

type kind uint8

const (
	count kind = iota
	cycle
	instant
	sum
)

// Reset empties the survey for use after the given cycle of a domain.
func (s *Survey) Reset(d *sim.Domain, now sim.Cycle) {
	*s = Survey{Now: now, cycle: d.Time(1), figures: s.figures[:0], values: s.values[:0], things: s.things[:0]}
}

// Refuse says that the state has a part that cannot be listed.
func (s *Survey) Refuse() { s.refused = true }

// Refused reports whether Refuse has been called.
func (s *Survey) Refused() bool { return s.refused }

// Same lists values that must come back.
func (s *Survey) Same(values ...int64) { s.values = append(s.values, values...) }

// Is lists a pointer or truth that must come back.
func (s *Survey) Is(thing any) { s.things = append(s.things, thing) }

// Count lists counters, on which the timing does not depend.
func Count[T ~int64 | ~uint64](s *Survey, counters ...*T) {
	for _, c := range counters {
		s.add((*int64)(unsafe.Pointer(c)), count)
	}
}

// Cycle lists a cycle, which must keep its distance from the present, or stay past or never come.
func (s *Survey) Cycle(c *sim.Cycle) { s.add((*int64)(c), cycle) }

// Instant is like Cycle.
func (s *Survey) Instant(t *sim.Time) { s.add((*int64)(t), instant) }

// Sum lists a float to which each period adds the same positive terms. While its exponent stays, its
// bits count equal steps. If a period adds an even number of those, the next one rounds alike.
func (s *Survey) Sum(x *float64) { s.add((*int64)(unsafe.Pointer(x)), sum) }

const fraction = 1<<52 - 1 // a float's bits below its exponent

func (s *Survey) add(at *int64, k kind) { s.figures = append(s.figures, figure{at, *at, k}) }

// Periods is for how many more periods the model may be taken to do what it has done since an
// earlier survey, if its inputs repeat too. It is zero if the state has not come round.
func (s *Survey) Periods(before *Survey) int64 {
	if s.refused || before.refused || len(s.figures) != len(before.figures) ||
		!slices.Equal(s.values, before.values) || !slices.Equal(s.things, before.things) {
		return 0
	}
	most := int64(math.MaxInt64)
	for i, f := range s.figures {
		was, unit := before.figures[i].value, int64(1)
		switch growth := f.value - was; f.kind {
		case instant:
			unit = int64(s.cycle)
			fallthrough
		case cycle:
			rests := growth == 0 && (was <= int64(before.Now)*unit || was == math.MaxInt64)
			if !rests && growth != int64(s.Now-before.Now)*unit {
				return 0
			}
		case sum:
			if f.value&^fraction != was&^fraction || growth%2 != 0 {
				return 0
			}
			if growth > 0 {
				most = min(most, (fraction-f.value&fraction)/growth)
			}
		}
	}
	return most
}

// Advance sets each listed variable to what it will be that many periods after the survey.
func (s *Survey) Advance(before *Survey, periods int64) {
	for i, f := range s.figures {
		*f.at = f.value + periods*(f.value-before.figures[i].value)
	}
}

// A FIFO is a launch's end of a pipe. Packets may pass through the pipe with no call, until a
// survey's Advance makes its counts agree.
type FIFO interface {
	Survey(s *Survey)
	// Peek copies as many as fit of the packets that are held, after passed have gone through.
	// It gives their bytes.
	Peek(passed int, packets []byte) int
	// Pass adds packets and drops as many, after passed have gone through.
	Pass(passed int, packets []byte)
	// Amend changes the packet of a write that waits.
	Amend(waiter any, packet []byte)
}
