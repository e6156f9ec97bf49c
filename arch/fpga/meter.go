package fpga

import (
	"clsim/internal/device"
	"clsim/sim"
)

// A state is what a pipeline is doing in a cycle. Where several hold, the last counts.
type state uint8

const (
	occupied state = iota
	onMemory
	onEmptyPipe
	onFullPipe
	states
)

// A meter shares out a body's cycles among the states.
type meter struct {
	iterations int64
	counts     [states]int32 // the iterations inside, and those stalled for each reason
	cycles     [states]sim.Cycle
	until      sim.Cycle
}

func (m *meter) add(s state, change int32, now sim.Cycle) {
	if was := m.counts[s]; was == 0 || was+change == 0 {
		m.advance(now)
	}
	m.counts[s] += change
}

func (m *meter) advance(now sim.Cycle) {
	if now <= m.until {
		return
	}
	for s := int(states) - 1; s >= 0; s-- {
		if m.counts[s] > 0 {
			m.cycles[s] += now - m.until
			break
		}
	}
	m.until = now
}

// report brings the launch's counters up to date, summing over its compute units.
func (l *launch) report() {
	s, overlaps := &l.Stats, "work-items"
	if l.single {
		overlaps = "iterations"
	}
	s.WaveInstructions, s.Cycles, s.Loops = 0, device.WaveCycles{}, make([]device.Loop, len(l.schedule.Bodies))
	for b := range l.bodies {
		m, loop := b.meter, &s.Loops[b.Index]
		m.advance(l.fpga.domain.Now())
		loop.File, loop.Line, loop.Overlaps = b.Pos.File, b.Pos.Line, overlaps
		loop.Interval, loop.Depth, loop.Cause, loop.Dependence = b.Interval, b.Depth, b.Cause, b.Dependence
		stalls := m.cycles[onMemory] + m.cycles[onEmptyPipe] + m.cycles[onFullPipe]
		loop.Iterations += m.iterations
		loop.StallCycles += stalls
		if loop.BusyCycles += m.cycles[occupied] + stalls; loop.BusyCycles > 0 {
			loop.StallShare = float64(loop.StallCycles) / float64(loop.BusyCycles)
		}
		s.WaveInstructions += m.iterations * int64(b.Operations)
		s.Cycles.Memory += m.cycles[onMemory]
		s.Cycles.PipeEmpty += m.cycles[onEmptyPipe]
		s.Cycles.PipeFull += m.cycles[onFullPipe]
		if b.innermost() {
			s.Cycles.Issuing += m.cycles[occupied]
		}
	}
	if l.single && len(s.Loops) > 1 && !l.Autorun {
		s.Loops = s.Loops[1:] // its own body runs once
	}
}

func (b *body) innermost() bool {
	for i := range b.stations {
		if b.stations[i].inner != nil {
			return false
		}
	}
	return true
}
